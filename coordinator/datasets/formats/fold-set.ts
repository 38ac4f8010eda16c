import { InputError } from '../../../shared/errors.ts';
import { foldFileOf } from './file-names.ts';
import { joinedSource } from './joined.ts';
import type { Source } from './source.ts';

function rowKeys(source: Source): string[] {
  const keys: string[] = [];
  source.eachRow((cells) => keys.push(JSON.stringify(cells)));
  return keys;
}

/** KEEL's ready-made folds as one table: the test files one after the other, with a column that tells them apart. */
export function foldSetSource(parts: Source[]): Source {
  const partOf = (fold: number, isTest: boolean): Source | undefined =>
    parts.find(({ file }) => foldFileOf(file)?.fold === fold && foldFileOf(file)?.isTest === isTest);
  const { name = '', folds = 0 } = foldFileOf(parts[0].file) ?? {};
  const tests: Source[] = [];
  for (let fold = 1; fold <= Math.max(folds, 2); fold++) {
    const test = partOf(fold, true);
    if (!test) throw new InputError(`its set of folds lacks ${name}-${fold}tst.dat`, { file: parts[0].file });
    tests.push(test);
  }

  // Some sets add noise to the training files, or resample them. Folds cut from the test files would not be theirs.
  const tested = tests.map(rowKeys);
  for (let fold = 1; fold <= folds; fold++) {
    const train = partOf(fold, false);
    if (
      train &&
      rowKeys(train).sort().join() !==
        tested
          .toSpliced(fold - 1, 1)
          .flat()
          .sort()
          .join()
    )
      throw new InputError("its rows are not those of the other folds' test files, so the set is no cross-validation", {
        file: train.file,
      });
  }

  const joined = joinedSource(tests, Object.keys(tests));
  joined.notes.add(`read the whole set ${name}-*.dat, with its ${folds} folds`);
  return joined;
}
