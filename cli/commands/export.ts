import { Argument, type Command } from 'commander';
import type { ReopenOptions } from '../../api/reproduce/reopen.ts';
import { dataDirOption, pythonOption, threadsOption } from '../options.ts';

/** Waits until the text has gone, so that a large export never piles up in memory. */
function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, (error) => (error ? process.exit() : resolve())));
}

async function exportRows(folder: string, what: 'selections' | 'predictions', options: ReopenOptions): Promise<void> {
  const [{ createLog }, { exportRun }] = await Promise.all([import('../logger.ts'), import('../../api/export.ts')]);
  if (!(await exportRun(folder, what, { ...options, write: print }, createLog()))) process.exitCode = 1;
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description("print the rows that each selector kept, or each test row's prediction, as CSV")
    .argument('<run>', "the run's output folder")
    .addArgument(
      new Argument('<what>', 'predictions are made again, from the data').choices(['selections', 'predictions']),
    )
    .addOption(dataDirOption())
    .addOption(pythonOption())
    .addOption(threadsOption())
    .action(exportRows);
}
