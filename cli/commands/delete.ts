import type { Command } from 'commander';
import type { ServerOptions } from '../../api/options/server-options.ts';
import { addServerOptions } from '../server-options.ts';

export function addDeleteCommand(program: Command): void {
  const command = program
    .command('delete')
    .description('remove a run of yours from a cluster, with the results that no other run names')
    .argument('<run>', 'its id or name')
    .option('--force', 'even if it is active, or has results that were not collected');
  addServerOptions(command).action(async (run: string, options: ServerOptions & { force?: boolean }) => {
    const [{ createLog }, { remove }] = await Promise.all([
      import('../logger.ts'),
      import('../../api/steering/end-run.ts'),
    ]);
    const {
      run: { id, name },
      keptFor,
    } = await remove(run, options, createLog());
    const deleted = 'is deleted, with the results and datasets that no other run names';
    const others = keptFor.map(({ user }) => user).join(', ');
    console.log(`run ${name} (${id}) ${others ? `is no longer yours, and stays for ${others}` : deleted}`);
  });
}
