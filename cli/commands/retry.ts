import type { Command } from 'commander';
import type { SweepOptions } from '../../api/sweep/settings.ts';
import { dataDirOption, pythonOption, threadsOption, timeoutOption } from '../options.ts';
import { addServerOptions } from '../server-options.ts';

async function retry(run: string, options: SweepOptions): Promise<void> {
  const [{ createLog }, { printDetached, sweepAtTerminal, withWatcher }, { isFolder }] = await Promise.all([
    import('../logger.ts'),
    import('../at-terminal.ts'),
    import('../../api/steering/run-source.ts'),
  ]);
  const log = createLog();
  if (isFolder(run, options)) {
    const { prepareAgain } = await import('../../api/sweep/from-folder.ts');
    return sweepAtTerminal(await prepareAgain(run, options, log), { ...options, retry: true }, log);
  }
  const { retryOnCluster } = await import('../../api/steering/retry.ts');
  const advice = 'The run goes on while "protosift serve" tends it.';
  const status = await withWatcher(log, advice, (watcher) => retryOnCluster(run, options, watcher));
  if (options.detach) return printDetached(status, log);
  const { id, state, results } = status;
  console.log(`run ${id} is ${state}${results.failed > 0 ? `, with failures; see "protosift status ${id}"` : ''}`);
  if (state !== 'done' || results.failed > 0) process.exitCode = 1;
}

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
  addServerOptions(command).action(retry);
}
