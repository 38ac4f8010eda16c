import type { Command } from 'commander';
import type { Reduction } from '../../shared/data/reduce.ts';
import { InputError, unknownName } from '../../shared/errors.ts';
import {
  accepts,
  defaultsOf,
  describeAccepted,
  type ParameterValue,
  type Params,
} from '../../shared/methods/parameters.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import { collect, wholeNumber } from '../options.ts';
import { refuseToReplace } from '../output-files.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface SelectFlags extends ReadFlags {
  method: string;
  set?: string[];
  out?: string;
  indices?: boolean;
  scale: boolean;
  shuffle: boolean;
  seed: number;
}

function paramsOf({ name: method, parameters, conflict }: Selector, settings: string[] = []): Params {
  const params: Record<string, ParameterValue> = { ...defaultsOf(parameters) };
  for (const setting of settings) {
    const [, name, text] = /^\s*(.+?)\s*=\s*(.+)$/.exec(setting) ?? [];
    if (!name) throw new InputError(`--set takes name=value, as in k=3, not ${JSON.stringify(setting)}`);
    if (!Object.hasOwn(parameters, name))
      throw new InputError(`${method}: ${unknownName('parameter', name, Object.keys(parameters))}`);
    const readings = [text, Number(text), text === 'true' || (text === 'false' ? false : text)];
    const value = readings.find((reading) => accepts(parameters[name], reading));
    if (value === undefined)
      throw new InputError(
        `${method}: ${name} must be ${describeAccepted(parameters[name])}, not ${JSON.stringify(text)}`,
      );
    params[name] = value;
  }
  const cause = conflict?.(params);
  if (cause) throw new InputError(`${method}: ${cause}`);
  return params;
}

async function summaryOf(method: string, { classes, rows }: Reduction): Promise<string> {
  const { terminalText } = await import('../../coordinator/report/terminal.ts');
  const { quotedList } = await import('../../shared/data/wording.ts');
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
    ...(vanished.length > 0 ? [`warning: no row is left of class ${quotedList(vanished)}; it has vanished`] : []),
  ]);
}

async function select(location: string, flags: SelectFlags): Promise<void> {
  const { findSelector } = await import('../../shared/methods/selectors/registry.ts');
  const { reduceTable } = await import('../../shared/data/reduce.ts');
  const { prototypeRows, sourceRowsOf, writerFor } = await import('../../shared/data/write-rows.ts');
  const { writeAtomically } = await import('../../shared/write-atomically.ts');
  const { createProgress } = await import('../progress.ts');
  const { out, indices, seed, scale, shuffle } = flags;
  const selector = findSelector(flags.method);
  const params = paramsOf(selector, flags.set);
  if (indices && selector.family === 'prototypes')
    throw new InputError(`${selector.name} constructs new rows, which have no numbers; leave out --indices`);

  const read = await readWithFlags(location, flags, { wholeFoldSet: false });
  if (out) refuseToReplace([location, read.source.file], out);
  const write = await writerFor(read.source, out ?? '');

  const bar = createProgress(selector.name);
  const reduction = await reduceTable(read.table, selector, params, {
    seed,
    scale,
    shuffle,
    progress: bar.update,
  }).finally(bar.stop);

  const { rows, prototypes = [] } = reduction;
  const content = () => write(rows ? sourceRowsOf(read, rows) : prototypeRows(read, prototypes));
  if (out) writeAtomically(out, content());
  if (indices && rows) process.stdout.write(Array.from(rows, (row) => `${read.sourceRows[row]}\n`).join(''));
  else if (!out) process.stdout.write(content());
  (out && !indices ? process.stdout : process.stderr).write(await summaryOf(selector.name, reduction));
}

export function addSelectCommand(program: Command): void {
  const command = program
    .command('select')
    .description('reduce one dataset with one selector')
    .argument('<file>', 'a data file or a catalogue name')
    .requiredOption('--method <name>', 'the selector; `protosift methods` lists them')
    .option('--set <name=value>', 'a parameter of the selector; may be repeated', collect)
    .option('--out <file>', 'where the reduced data goes (default: standard output)')
    .option('--indices', "print the kept rows' numbers, counted from 0, one a line")
    .option('--no-scale', 'take numbers as they are, instead of scaled to [0, 1]')
    .option('--no-shuffle', 'give the selector the rows in file order')
    .option('--seed <number>', 'for the shuffle and any random choices', wholeNumber(0), 1);
  withReadOptions(command).action(select);
}
