import { InputError } from '../../../shared/errors.ts';
import { foldFileOf } from './file-names.ts';
import { joinedSource } from './joined.ts';
import type { Source } from './source.ts';

function rowKeys(source: Source): string[] {
  const keys: string[] = [];
  source.eachRow((cells) => keys.push(JSON.stringify(cells)));
  return keys;
}

/** Whether a training file differs from the other folds' test rows. It may do so by noise alone. */
function isNoisy(train: Source, tested: string[][], fold: number): boolean {
  const [keys, expected] = [rowKeys(train), tested.toSpliced(fold, 1).flat()];
  if (keys.toSorted().join() === expected.toSorted().join()) return false;
  const [trained, allowed] = [new Set(keys), new Set(expected)];
  const leaked = tested[fold].filter((key) => trained.has(key) && !allowed.has(key));
  if (keys.length === expected.length && leaked.length <= tested[fold].length / 2) return true;
  throw new InputError(
    "its rows are not those of the other folds' test files, so the set is no cross-validation",
    train,
  );
}

/** KEEL's ready-made folds as one table: the test files one after the other, and then the training files if they are noisy. */
export function foldSetSource(parts: Source[]): Source {
  const { name = '', folds = 0 } = foldFileOf(parts[0].file) ?? {};
  const partOf = (fold: number, isTest: boolean): Source | undefined =>
    parts.find(({ file }) => foldFileOf(file)?.fold === fold + 1 && foldFileOf(file)?.isTest === isTest);
  const required = (fold: number, isTest: boolean): Source => {
    const part = partOf(fold, isTest);
    if (part) return part;
    throw new InputError(`its set of folds lacks ${name}-${fold + 1}${isTest ? 'tst' : 'tra'}.dat`, parts[0]);
  };
  const tests = Array.from({ length: Math.max(2, Math.min(folds, parts.length + 1)) }, (_, fold) =>
    required(fold, true),
  );
  const tested = tests.map(rowKeys);
  const noisy = tests
    .map((_, fold) => partOf(fold, false))
    .filter((train, fold) => train && isNoisy(train, tested, fold));
  const trains = noisy.length > 0 ? tests.map((_, fold) => required(fold, false)) : [];
  const joined = joinedSource([...tests, ...trains], [...tests.keys(), ...trains.map((_, fold) => -1 - fold)]);
  const noise = noisy.length > 0 ? '; its training files are noisy, so their rows are counted too' : '';
  joined.notes.add(`read the whole set ${name}-*.dat, with its ${folds} folds${noise}`);
  return { ...joined, hasTrainingParts: noisy.length > 0 };
}
