import { InputError, unknownName } from '../../../shared/errors.ts';
import type { DatasetSpec } from '../../../shared/study/manifest.ts';

/** Catalogue datasets that are copies, parts or other views of each other. */
const CATALOGUE_KIN = [
  ['keel:bupa', 'uci:liver-disorders'],
  ['keel:chess', 'uci:kr-vs-kp'],
  ['keel:cleveland', 'keel:heart'],
  ['keel:glass', 'uci:glass'],
  ['keel:haberman', 'uci:haberman'],
  ['keel:monk-2', 'uci:monks-problems-1', 'uci:monks-problems-3'],
  ['factors', 'fourier', 'karhunen', 'morphological', 'pixel', 'zernike'].map((view) => `uci:mfeat-${view}`),
];

/** For each dataset, the name of its family's first member. Equal tables are kin, as are the names of each `declared` list. */
export function familiesOf(
  datasets: readonly Pick<DatasetSpec, 'name' | 'hash'>[],
  declared: readonly string[][],
): string[] {
  const names = datasets.map(({ name }) => name);
  const unknown = declared.flat().find((name) => !names.includes(name));
  if (unknown !== undefined) throw new InputError(unknownName('dataset', unknown, names));
  const twins = datasets.map(({ name, hash }) => [name, names[datasets.findIndex((other) => other.hash === hash)]]);
  let heads = [...names.keys()];
  for (const kin of [...CATALOGUE_KIN, ...twins, ...declared]) {
    const joined = heads.filter((_, index) => kin.includes(names[index]));
    heads = heads.map((head) => (joined.includes(head) ? Math.min(...joined) : head));
  }
  return heads.map((head) => names[head]);
}
