import { randomInt } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { currentVersions, readKeptSource } from '../../coordinator/results/kept-source.ts';
import { readRunFolder } from '../../coordinator/results/run-folder.ts';
import { InputError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { isFailureText } from '../../shared/store/store.ts';
import type { ResultRecord } from '../../shared/study/records.ts';
import { computeParts } from './compute-parts.ts';
import { type ReopenOptions, reopen } from './reopen.ts';

export interface VerifyOptions extends ReopenOptions {
  /** Every fold, and not one of each dataset, drawn anew each time. */
  all?: boolean;
  onProgress?(fraction: number): void;
}

export interface Verification {
  checked: number;
  /** The results that came out otherwise, or could not be computed. */
  differences: string[];
}

/** What may differ between two computations of a result: its cost, and what is stored only to save work. */
const INCIDENTAL = new Set(['ms', 'host', 'packages', 'innerKept']);

/** A record of an earlier release may lack some of today's fields. */
function differenceOf(stored: ResultRecord, fresh: ResultRecord): string | undefined {
  if (fresh.kind === 'failure') return `failed: ${fresh.message}`;
  const found: Record<string, unknown> = { ...fresh };
  const isCompared = (field: string): boolean => !INCIDENTAL.has(field) && (field !== 'kept' || field in found);
  if (Object.entries(stored).every(([field, value]) => !isCompared(field) || isDeepStrictEqual(value, found[field])))
    return undefined;
  return { selection: 'keeps other rows', score: 'predicts otherwise' }[fresh.kind as string] ?? 'has other values';
}

/** Computes a run's results again, from the study and the plug-ins that its folder holds, and compares. */
export async function verifyRun(run: string, options: VerifyOptions, log: Log): Promise<Verification> {
  const { layout, journal } = readRunFolder(run, log);
  const { manifest, steps } = layout;
  const addresses = manifest.datasets.flatMap((_, dataset) => {
    const all = layout.addressesOf(dataset);
    const folds = all.filter(({ fold }) => fold !== undefined);
    return options.all ? all : [folds[randomInt(folds.length)]];
  });
  async function* requests() {
    for (const address of addresses) {
      const [records] = await journal.read([layout.groupOf(address)]);
      const textOf = (step: number): string => records.get(steps[step].field) ?? '';
      const isCheckable = (step: number): boolean =>
        steps[step].kind !== 'timing' && textOf(step) !== '' && !isFailureText(textOf(step));
      const part = { address, steps: layout.stepsAt(address).filter(isCheckable) };
      yield { part, expected: part.steps.map(textOf) };
    }
  }

  const verification: Verification = { checked: 0, differences: [] };
  try {
    const materials = await reopen(run, manifest, options, log);
    const { versions = currentVersions() } = readKeptSource(run) ?? {};
    for (const [name, version] of Object.entries(currentVersions()))
      if (versions[name] !== version) log.info(`${name} was ${versions[name]} in the run, and is ${version} here`);
    let done = 0;
    for await (const [{ part, expected }, texts] of computeParts(layout, materials, requests(), { ...options, log })) {
      for (const [index, step] of part.steps.entries()) {
        const difference = differenceOf(JSON.parse(expected[index]), JSON.parse(texts[index]));
        if (difference) verification.differences.push(`${layout.describe(part.address, steps[step])}: ${difference}`);
      }
      verification.checked += texts.length;
      options.onProgress?.(++done / addresses.length);
    }
  } finally {
    journal.close();
  }
  if (verification.checked === 0)
    throw new InputError('holds no finished result in the folds that were drawn', { file: run });
  return verification;
}
