import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { refuseToReplace, rowWriter } from '../../api/outputs/output-files.ts';
import type { ShrinkOptions } from '../../api/shrink/options.ts';
import { InputError } from '../../shared/errors.ts';
import { METRICS } from '../../shared/study/analysis-settings.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { collect, copiesOption, pythonOption, threadsOption, wholeNumber } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface ShrinkFlags extends ReadFlags, ShrinkOptions {
  for: string;
  set?: string[];
  out?: string;
  indices?: boolean;
  json?: boolean;
  plot?: string;
}

function lossInPoints(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value < 100)) throw new InvalidArgumentError('It must be a number above 0 and below 100.');
  return value;
}

/** A file that the user did not name is never replaced. */
function freeName(extension: string): string {
  for (let count = 1; ; count++) {
    const name = `small${count > 1 ? `-${count}` : ''}${extension}`;
    if (![name, name.replace('.npy', '-labels.npy')].some(existsSync)) return name;
  }
}

async function shrinkFile(location: string, flags: ShrinkFlags): Promise<void> {
  const { shrink } = await import('../../api/shrink/shrink.ts');
  const { ownExtension } = await import('../../coordinator/datasets/formats/file-names.ts');
  const { checkFigureFile, figureFile } = await import('../../coordinator/report/figures/figure-file.ts');
  const { shrinkText } = await import('../../coordinator/shrinking/shrink-text.ts');
  const { methodEntry } = await import('../method-entry.ts');
  const { createProgress } = await import('../progress.ts');
  const { interruption } = await import('../signals.ts');

  const { out, plot, indices, json, maxLoss, rows, metric, positive, copies, seed, threads, python } = flags;
  if (out && plot && resolve(out) === resolve(plot)) throw new InputError('--out and --plot name the same file');
  if (plot) checkFigureFile(plot);
  const classifier = (await methodEntry(flags.for, flags.set)) as ShrinkOptions['for'];
  const read = await readWithFlags(location, flags, { forFolds: false });
  if (plot) refuseToReplace([location, read.source.file], plot);
  const saveOut = out ? await rowWriter(location, read, out) : undefined;

  const bar = createProgress('shrink');
  const note = (text: string): void => console.error(`note: ${text}`);
  const result = await shrink(read, {
    ...{ for: classifier, maxLoss, rows, metric, positive, copies, seed, threads, python },
    signal: interruption('Run the same command again to resume.'),
    onProgress: bar.update,
    log: { info: note, warn: note },
  }).finally(bar.stop);

  const isPiped = json || indices;
  const file = out ?? (isPiped || result.outcome !== 'shrunk' ? undefined : freeName(ownExtension(read.source)));
  if (file) {
    const kept = new Set(result.rows);
    const tableRows = Int32Array.from(read.sourceRows.keys()).filter((row) => kept.has(read.sourceRows[row]));
    await (saveOut ?? (await rowWriter(location, read, file)))({ rows: tableRows });
  }
  if (plot) {
    const { shrinkDrawing } = await import('../../coordinator/shrinking/shrink-figure.ts');
    const { content, notes } = await figureFile(shrinkDrawing(result), plot);
    writeAtomically(plot, content);
    notes.forEach(note);
  }
  if (json) console.log(JSON.stringify(result));
  else (indices ? process.stderr : process.stdout).write(shrinkText(result));
  if (indices) process.stdout.write(result.rows.map((row) => `${row}\n`).join(''));
  if (file) console.error(`wrote ${result.rows.length} rows to ${file}`);
}

export function addShrinkCommand(program: Command): void {
  const command = program
    .command('shrink')
    .description('find the smallest training set that serves a classifier')
    .argument('<file>', 'a data file or a catalogue name')
    .option('--for <classifier>', 'a built-in one, or a plug-in such as lightgbm.LGBMClassifier', 'boosting')
    .option('--set <name=value>', 'a parameter of the classifier; may be repeated', collect)
    .option('--max-loss <points>', 'the most that it may lose (default: 1)', lossInPoints)
    .option('--rows <count>', 'find the best set of this size instead', wholeNumber(1))
    .addOption(new Option('--metric <name>', 'what is lost (default: accuracy and balanced accuracy)').choices(METRICS))
    .option('--positive <class>', 'the class of f1, precision and recall (default: the rarest)')
    .option('--out <file>', "where the kept rows go (default: small.csv, or the input's format)")
    .addOption(new Option('--indices', "print the kept rows' numbers, counted from 0, one a line").conflicts('json'))
    .option('--json', 'print JSON')
    .option('--plot <file>', 'draw loss against size, as .svg or .pdf')
    .option('--seed <number>', 'for the folds and any random choices', wholeNumber(0), 1)
    .addOption(copiesOption())
    .addOption(threadsOption())
    .addOption(pythonOption());
  withReadOptions(command).action(shrinkFile);
}
