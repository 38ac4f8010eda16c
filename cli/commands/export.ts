import { Argument, type Command } from 'commander';

/** Waits until the text has gone, so that a large export never piles up in memory. */
function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, (error) => (error ? process.exit() : resolve())));
}

async function exportRows(folder: string): Promise<void> {
  const [{ createLog }, { exportSelections }] = await Promise.all([
    import('../logger.ts'),
    import('../../api/export.ts'),
  ]);
  if (!(await exportSelections(folder, print, createLog()))) process.exitCode = 1;
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('print the rows that each selector kept in each fold, as CSV')
    .argument('<run>', "the run's output folder")
    .addArgument(new Argument('<what>', 'what to print').choices(['selections']))
    .action(exportRows);
}
