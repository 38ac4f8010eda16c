import type { Command } from 'commander';
import type { SuspectsOptions } from '../../api/suspects/suspects.ts';
import { InputError } from '../../shared/errors.ts';
import { copiesOption, threadsOption, wholeNumber } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

const SHOWN_ROWS = 20;

interface SuspectsFlags extends ReadFlags, SuspectsOptions {
  out?: string;
  json?: boolean;
}

async function listSuspects(location: string, flags: SuspectsFlags): Promise<void> {
  const { suspects } = await import('../../api/suspects/suspects.ts');
  const { reviewWriter } = await import('../../api/suspects/review-file.ts');
  const { createProgress } = await import('../progress.ts');

  const { out, json, all, copies, seed, threads } = flags;
  if (flags.test) throw new InputError('suspects judges the rows of one file; leave out --test');
  const read = await readWithFlags(location, flags, { forFolds: false });
  const write = out === undefined ? undefined : reviewWriter(location, read, out);
  const bar = createProgress('suspects');
  const note = (text: string): void => console.error(`note: ${text}`);
  const watchers = { onProgress: bar.update, log: { info: note, warn: note } };
  const result = await suspects(read, { all, copies, seed, threads, ...watchers }).finally(bar.stop);

  write?.(result.suspects);
  const count = result.suspects.length;
  if (json) console.log(JSON.stringify(result));
  else {
    const { suspectsText } = await import('../../coordinator/report/suspects-text.ts');
    process.stdout.write(suspectsText(result, SHOWN_ROWS));
  }
  if (out) console.error(`wrote ${count} rows to ${out}`);
  else if (!json && count > SHOWN_ROWS) console.error(`--out suspects.csv writes all ${count}, with their columns`);
}

export function addSuspectsCommand(program: Command): void {
  const command = program
    .command('suspects')
    .description('rank the rows whose label is in doubt')
    .argument('<file>', 'a data file or a catalogue name')
    .option('--all', 'rank every row, not only those more likely wrong than right')
    .option('--out <file>', 'write them with their columns, as .csv or .tsv')
    .option('--json', 'print JSON')
    .option('--seed <number>', 'for the folds and any random choices', wholeNumber(0), 1)
    .addOption(copiesOption())
    .addOption(threadsOption());
  withReadOptions(command).action(listSuspects);
}
