import type { Command } from 'commander';
import type { ServerOptions } from '../../api/options/server-options.ts';
import { addServerOptions } from '../server-options.ts';

export function addCollectCommand(program: Command): void {
  const command = program
    .command('collect')
    .description("copy a cluster run's results into a folder, and write its tables and report")
    .argument('<run>', 'the id or name of a run on the cluster')
    .option('--out <dir>', "the output folder (default: runs/ and the run's name)");
  addServerOptions(command).action(async (run: string, options: ServerOptions & { out?: string }) => {
    const [{ createLog }, { collectRun }, { printConclusion }] = await Promise.all([
      import('../logger.ts'),
      import('../../api/steering/collect.ts'),
      import('../at-terminal.ts'),
    ]);
    const log = createLog();
    printConclusion(await collectRun(run, options, log), log);
  });
}
