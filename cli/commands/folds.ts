import { join } from 'node:path';
import type { Command } from 'commander';
import { refuseToReplace } from '../../api/outputs/output-files.ts';
import type { ReadTable } from '../../coordinator/datasets/reading/read-table.ts';
import type { Folds } from '../../shared/data/folds.ts';
import type { CopyRule } from '../../shared/study/manifest.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { copiesOption, wholeNumber } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface FoldsFlags extends ReadFlags {
  folds: number;
  seed: number;
  repeat: number;
  copies: CopyRule;
  split?: string;
}

/** A training file and a test file for each fold, named as KEEL names them. */
async function writeSplit(location: string, read: ReadTable, folds: Folds, folder: string): Promise<void> {
  const { stemOf } = await import('../../coordinator/datasets/formats/file-names.ts');
  const { sourceRowsOf } = await import('../../coordinator/datasets/writing/kept.ts');
  const { rowsAt } = await import('../../shared/data/folds.ts');
  const { allRows } = await import('../../shared/numeric/points.ts');

  const { source, table } = read;
  const stem = join(folder, `${stemOf(location).replace(/^\w+:/, '')}-${folds.count}`);
  const files = [...allRows(folds.count)].flatMap((fold) =>
    [false, true].map((isTest) => ({
      fold,
      isTest,
      path: `${stem}-${fold + 1}${isTest ? 'tst' : 'tra'}${source.extension}`,
    })),
  );
  for (const { path } of files) refuseToReplace([location, source.file], path);
  const rows = sourceRowsOf(read, allRows(table.rows));
  for (const { fold, isTest, path } of files) {
    const { train, test } = rowsAt(folds, fold);
    writeAtomically(path, source.write(Array.from(isTest ? test : train, (row) => rows[row])));
  }
  console.error(`wrote ${files.length} files to ${folder}`);
}

async function exportFolds(location: string, flags: FoldsFlags): Promise<void> {
  const { studyFolds } = await import('../../shared/data/folds.ts');
  const { copyNotes, prepareSplitOf } = await import('../../coordinator/datasets/splitting.ts');
  const read = await readWithFlags(location, flags);
  const { table, spec } = prepareSplitOf(location, read.table, { ...flags, repeats: flags.repeat + 1 });
  for (const note of copyNotes(spec)) console.error(`note: ${note}`);
  const folds = studyFolds(table, flags.folds, flags.seed, flags.repeat);
  if (flags.split) return writeSplit(location, read, folds, flags.split);
  if (folds.forward) console.error('note: a fold is trained only on the rows with a lower number; -1 is never tested');
  const lines = Array.from(folds.foldOf, (fold, row) => `${read.sourceRows[row]},${fold}\n`);
  process.stdout.write(`row,fold\n${lines.join('')}`);
}

export function addFoldsCommand(program: Command): void {
  const command = program
    .command('folds')
    .description('print the test fold that a study gives each row of a dataset')
    .argument('<file>', 'a data file or a catalogue name')
    .option('--folds <count>', "the study's folds", wholeNumber(2), 10)
    .option('--seed <number>', "the study's seed", wholeNumber(0), 1)
    .option('--repeat <number>', 'which of its repeats, counted from 0', wholeNumber(0), 0)
    .addOption(copiesOption())
    .option('--split <dir>', "write each fold's training and test rows to files there instead");
  withReadOptions(command).action(exportFolds);
}
