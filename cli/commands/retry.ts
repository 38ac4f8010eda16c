import type { Command } from 'commander';
import type { SweepOptions } from '../../api/sweep/settings.ts';
import { dataDirOption, pythonOption, threadsOption, timeoutOption } from '../options.ts';
import { addServerOptions } from '../server-options.ts';

export function addRetryCommand(program: Command): void {
  const command = program
    .command('retry')
    .description("compute a run's failed and missing results again")
    .argument('<run>', 'an output folder, or the id or name of a run on the cluster')
    .addOption(timeoutOption())
    .addOption(threadsOption())
    .addOption(dataDirOption())
    .addOption(pythonOption())
    .option('--detach', "return at once; 'protosift serve' tends the run");
  addServerOptions(command).action(async (run: string, options: SweepOptions) => {
    const [{ createLog }, { retry }] = await Promise.all([import('../logger.ts'), import('../steering/retry.ts')]);
    await retry(run, options, createLog());
  });
}
