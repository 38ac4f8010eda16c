import { type Command, InvalidArgumentError, Option } from 'commander';
import { READ_OPTION_HELP as HELP } from '../coordinator/datasets/formats/read-option-help.ts';
import type { ReadOptions } from '../coordinator/datasets/formats/read-options.ts';
import type { ReadTable } from '../coordinator/datasets/reading/read-table.ts';
import { InputError } from '../shared/errors.ts';
import { withFlagNames } from './flag-names.ts';
import { dataDirOption, wholeNumber } from './options.ts';

export interface ReadFlags extends ReadOptions {
  dataDir?: string;
}

function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',')];
}

function character(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

/** The flags that any table needs, of data or of scores. */
export function withTableOptions(command: Command): Command {
  return command
    .optionsGroup('Reading the file:')
    .option('--missing <words>', HELP.missing, list)
    .option('--delimiter <character>', HELP.delimiter, character)
    .addOption(new Option('--decimal <mark>', HELP.decimal).choices(['.', ',']))
    .option('--skip <lines>', HELP.skip, wholeNumber(0))
    .option('--encoding <name>', HELP.encoding)
    .option('--sheet <sheet>', HELP.sheet);
}

/** The options of a study's dataset entry, as flags. */
export function withReadOptions(command: Command): Command {
  return withTableOptions(command)
    .option('--header', HELP.header)
    .option('--no-header', 'the first row is data')
    .option('--class <column>', HELP.class)
    .option('--ignore <columns>', HELP.ignore, list)
    .option('--nominal <columns>', HELP.nominal, list)
    .option('--numeric <columns>', HELP.numeric, list)
    .option('--drop-unlabelled', HELP.dropUnlabelled)
    .addOption(new Option('--similar-labels <what>', HELP.similarLabels).choices(['merge', 'keep']))
    .option('--fold-column <column>', HELP.foldColumn)
    .option('--group-column <column>', HELP.groupColumn)
    .option('--time-column <column>', HELP.timeColumn)
    .option('--test <file>', HELP.test)
    .option('--labels <file>', HELP.labels)
    .addOption(dataDirOption())
    .optionsGroup('Options:');
}

/** At a terminal, a doubt about the class column is put to the user. Any other error is thrown on. */
async function askForClass(error: unknown): Promise<string> {
  const { ClassChoiceError } = await import('../coordinator/datasets/reading/class-column.ts');
  if (!(error instanceof ClassChoiceError && process.stdin.isTTY && process.stderr.isTTY)) throw error;
  const { createInterface } = await import('node:readline');
  process.stderr.write(`${withFlagNames(error.message)}\nName of the class column (nothing to stop): `);
  const lines = createInterface({ input: process.stdin });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (answer.trim() === '') throw new InputError('no class column was chosen');
  return answer.trim();
}

/** Reads a dataset, and says on standard error what was understood. */
export async function readWithFlags(location: string, flags: ReadFlags, { forFolds = true } = {}): Promise<ReadTable> {
  const { describeTable, readDataset } = await import('../coordinator/datasets/load.ts');
  const context = { dataDir: flags.dataDir, log: console.error, forFolds };
  const read = await readDataset(location, flags, context).catch(async (error) => {
    return readDataset(location, { ...flags, class: await askForClass(error) }, context);
  });
  console.error(`${location}: ${describeTable(read.table)}`);
  for (const note of read.source.notes) console.error(`note: ${withFlagNames(note)}`);
  return read;
}
