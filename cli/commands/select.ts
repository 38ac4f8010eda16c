import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { refuseToReplace, rowWriter } from '../../api/outputs/output-files.ts';
import type { Reduction } from '../../api/table/reduce.ts';
import type { SelectionPlot } from '../../coordinator/report/figures/selection-figure.ts';
import type { Table } from '../../shared/data/table.ts';
import { InputError } from '../../shared/errors.ts';
import { quotedList } from '../../shared/wording.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { collect, pythonOption, threadsOption, wholeNumber } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface SelectFlags extends ReadFlags {
  method: string;
  set?: string[];
  for?: string;
  python?: string;
  out?: string;
  indices?: boolean;
  json?: boolean;
  plot?: string;
  plotColumns?: string[];
  scale: boolean;
  shuffle: boolean;
  seed: number;
  threads?: number;
}

const LINES_AT_ONCE = 10_000;

async function summaryOf(method: string, { classes, rows, chosen = {} }: Reduction): Promise<string> {
  const { terminalText } = await import('../../coordinator/report/terminal.ts');

  const [before, after] = (['before', 'after'] as const).map((when) =>
    classes.reduce((sum, sizes) => sum + sizes[when], 0),
  );
  const percent = (from: number, to: number): string => `${(100 * (1 - to / from)).toFixed(1)}%`;
  const did = rows ? `kept ${after} of ${before} rows` : `made ${after} prototypes from ${before} rows`;
  const vanished = classes.filter((sizes) => sizes.after === 0).map(({ label }) => label);
  return terminalText([
    {
      kind: 'table',
      caption: `${method} ${did}: compression ${percent(before, after)}`,
      columns: [{ title: 'class', isText: true }, { title: 'before' }, { title: 'after' }, { title: 'compression' }],
      rows: classes.map((sizes) => [
        sizes.label,
        `${sizes.before}`,
        `${sizes.after}`,
        percent(sizes.before, sizes.after),
      ]),
    },
    ...Object.entries(chosen).map(([name, value]) => `tuning chose ${name}=${value}`),
    ...(vanished.length > 0 ? [`warning: no row is left of class ${quotedList(vanished)}; it has vanished`] : []),
  ]);
}

/** Checks the request now, so that a mistake costs no selection, and gives the function that draws. */
async function plotter(
  table: Table,
  method: string,
  plot: SelectionPlot,
): Promise<(result: Reduction) => Promise<void>> {
  const { checkSelectionPlot, selectionFigure } = await import('../../coordinator/report/figures/selection-figure.ts');
  checkSelectionPlot(table, plot);
  return async (reduction) => {
    const { content, notes } = await selectionFigure(table, reduction, method, plot);
    writeAtomically(plot.file, content);
    for (const note of notes) console.error(`note: ${note}`);
  };
}

/** A few at a time: millions of short strings would outweigh the data. */
function printNumbers(numbers: Int32Array): void {
  for (let first = 0; first < numbers.length; first += LINES_AT_ONCE)
    process.stdout.write(`${numbers.subarray(first, first + LINES_AT_ONCE).join('\n')}\n`);
}

async function select(location: string, flags: SelectFlags): Promise<void> {
  const { resolveLoneSelector } = await import('../../api/table/lone-selector.ts');
  const { methodEntry } = await import('../method-entry.ts');
  const { reduceTable } = await import('../../api/table/reduce.ts');

  const { createProgress } = await import('../progress.ts');
  const { out, plot, indices, json, seed, scale, shuffle, threads } = flags;
  if (flags.test) throw new InputError('select reduces one file, and tests nothing; leave out --test');
  if (flags.plotColumns && !plot) throw new InputError('--plot-columns needs --plot');
  if (out && plot && resolve(out) === resolve(plot)) throw new InputError('--out and --plot name the same file');
  const classifier = flags.for === undefined ? undefined : await methodEntry(flags.for);
  const lone = await resolveLoneSelector(await methodEntry(flags.method, flags.set), classifier, flags.python);
  const name = lone.spec.inputs ? lone.spec.label : lone.spec.method;
  const noIndices = new InputError(`${name} constructs new rows, which have no numbers; leave out --indices`);
  if (indices && lone.output === 'prototypes') throw noIndices;

  const read = await readWithFlags(location, flags, { forFolds: false });
  if (plot) refuseToReplace([location, read.source.file], plot);
  const save = out || !(indices || json) ? await rowWriter(location, read, out) : undefined;
  const draw = plot ? await plotter(read.table, name, { file: plot, columns: flags.plotColumns }) : undefined;

  const bar = createProgress(name);
  const reduction = await reduceTable(read.table, lone, {
    seed,
    scale,
    shuffle,
    threads,
    progress: bar.update,
  }).finally(bar.stop);

  const { rows } = reduction;
  if (indices && !rows) throw noIndices;
  await save?.(reduction);
  if (indices && rows) printNumbers(rows.map((row) => read.sourceRows[row]));
  if (json) {
    const columns = read.attributeColumns;
    console.log(
      JSON.stringify({ ...reduction, rows: rows && Array.from(rows, (row) => read.sourceRows[row]), columns }),
    );
  }
  await draw?.(reduction);
  if (json) return;
  (out && !indices ? process.stdout : process.stderr).write(await summaryOf(name, reduction));
}

export function addSelectCommand(program: Command): void {
  const command = program
    .command('select')
    .description('reduce one dataset with one selector')
    .argument('<file>', 'a data file or a catalogue name')
    .requiredOption(
      '--method <name>',
      'a selector that `protosift methods` lists, a plug-in such as ./mine.py:select, or an entry as in a study',
    )
    .option('--set <name=value>', 'a parameter of the selector; may be repeated', collect)
    .option('--for <classifier>', 'the classifier that a tuned or guided selector serves')
    .addOption(pythonOption())
    .option('--out <file>', 'where the reduced data goes (default: standard output)')
    .option('--indices', "print the kept rows' numbers, counted from 0, one a line")
    .addOption(new Option('--json', "print what the library's select gives, as JSON").conflicts('indices'))
    .option('--plot <file>', 'draw what was kept, as .svg or .pdf')
    .option('--plot-columns <x,y>', 'the two attributes to draw (default: the first two)', (text) => text.split(','))
    .option('--no-scale', 'take numbers as they are, instead of scaled to [0, 1]')
    .option('--no-shuffle', 'give the selector the rows in file order')
    .addOption(threadsOption())
    .option('--seed <number>', 'for the shuffle and any random choices', wholeNumber(0), 1);
  withReadOptions(command).action(select);
}
