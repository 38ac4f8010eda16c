import type { Command } from 'commander';
import type { ServerOptions } from '../../api/options/server-options.ts';
import { addServerOptions } from '../server-options.ts';

export function addCancelCommand(program: Command): void {
  const command = program
    .command('cancel')
    .description('stop a run on a cluster; its stored results are kept')
    .argument('<run>', 'its id or name');
  addServerOptions(command).action(async (run: string, options: ServerOptions) => {
    const [{ createLog }, { cancel }] = await Promise.all([
      import('../logger.ts'),
      import('../../api/steering/end-run.ts'),
    ]);
    const {
      run: { id, name, state },
      keptFor,
    } = await cancel(run, options, createLog());
    const ended = state === 'active' ? 'is cancelled; its stored results are kept' : `was ${state} already`;
    const others = keptFor.map(({ user }) => user).join(', ');
    console.log(`run ${name} (${id}) ${others ? `goes on for ${others}` : ended}`);
  });
}
