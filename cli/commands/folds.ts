import { join } from 'node:path';
import type { Command } from 'commander';
import { refuseToReplace } from '../../api/output-files.ts';
import type { ReadTable } from '../../coordinator/datasets/reading/read-table.ts';
import { InputError } from '../../shared/errors.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { wholeNumber } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface FoldsFlags extends ReadFlags {
  folds: number;
  seed: number;
  repeat: number;
  split?: string;
}

/** A training file and a test file for each fold, named as KEEL names them. */
async function writeSplit(location: string, read: ReadTable, foldOf: Int32Array, folder: string): Promise<void> {
  const { stemOf } = await import('../../coordinator/datasets/formats/file-names.ts');
  const { sourceRowsOf } = await import('../../coordinator/datasets/write-rows.ts');
  const { allRows } = await import('../../shared/numeric/points.ts');

  const { source, table } = read;
  const folds = new Set(foldOf).size;
  const stem = join(folder, `${stemOf(location).replace(/^\w+:/, '')}-${folds}`);
  const files = [...allRows(folds)].flatMap((fold) =>
    [false, true].map((isTest) => ({
      fold,
      isTest,
      path: `${stem}-${fold + 1}${isTest ? 'tst' : 'tra'}${source.extension}`,
    })),
  );
  for (const { path } of files) refuseToReplace([location, source.file], path);
  const rows = sourceRowsOf(read, allRows(table.rows));
  for (const { fold, isTest, path } of files)
    writeAtomically(path, source.write(rows.filter((_, row) => (foldOf[row] === fold) === isTest)));
  console.error(`wrote ${files.length} files to ${folder}`);
}

async function exportFolds(location: string, flags: FoldsFlags): Promise<void> {
  const { studyFolds } = await import('../../shared/data/folds.ts');
  const read = await readWithFlags(location, flags);
  const { table, sourceRows } = read;
  if (!table.folds && flags.folds > table.rows)
    throw new InputError(`${table.rows} rows are too few for ${flags.folds} folds`, { file: location });
  const { foldOf } = studyFolds(table, flags.folds, flags.seed, flags.repeat);
  if (flags.split) await writeSplit(location, read, foldOf, flags.split);
  else process.stdout.write(`row,fold\n${Array.from(foldOf, (fold, row) => `${sourceRows[row]},${fold}\n`).join('')}`);
}

export function addFoldsCommand(program: Command): void {
  const command = program
    .command('folds')
    .description('print the test fold that a study gives each row of a dataset')
    .argument('<file>', 'a data file or a catalogue name')
    .option('--folds <count>', "the study's folds", wholeNumber(2), 10)
    .option('--seed <number>', "the study's seed", wholeNumber(0), 1)
    .option('--repeat <number>', 'which of its repeats, counted from 0', wholeNumber(0), 0)
    .option('--split <dir>', "write each fold's training and test rows to files there instead");
  withReadOptions(command).action(exportFolds);
}
