import type { Command } from 'commander';
import type { ServerOptions } from '../../api/server-options.ts';
import { addServerOptions } from '../server-options.ts';

export function addDeleteCommand(program: Command): void {
  const command = program
    .command('delete')
    .description('remove a run from a cluster, with the results that no other run names')
    .argument('<run>', 'its id or name')
    .option('--force', 'even if it is active');
  addServerOptions(command).action(async (run: string, options: ServerOptions & { force?: boolean }) => {
    const [{ createLog }, { remove }] = await Promise.all([
      import('../logger.ts'),
      import('../../api/steering/end-run.ts'),
    ]);
    const { id, name } = await remove(run, options, createLog());
    console.log(`run ${name} (${id}) is deleted, with the results and datasets that no other run names`);
  });
}
