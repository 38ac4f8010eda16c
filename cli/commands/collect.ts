import type { Command } from 'commander';
import type { ServerOptions } from '../../api/server-options.ts';
import { addServerOptions } from '../server-options.ts';

export function addCollectCommand(program: Command): void {
  const command = program
    .command('collect')
    .description("copy a cluster run's results into a folder, and write its tables and report")
    .argument('<run>', 'the id or name of a run on the cluster')
    .option('--out <dir>', "the output folder (default: runs/ and the run's name)");
  addServerOptions(command).action(async (run: string, options: ServerOptions & { out?: string }) => {
    const [{ createLog }, { collect }] = await Promise.all([import('../logger.ts'), import('../steering/collect.ts')]);
    await collect(run, options, createLog());
  });
}
