import type { Command } from 'commander';
import type { ServerOptions } from '../../api/options/server-options.ts';
import { pluginOption, pythonOption, seconds, threadsOption } from '../options.ts';
import { addServerOptions } from '../server-options.ts';

interface WorkerOptions extends ServerOptions {
  threads?: number;
  plugin?: string[];
  python?: string;
  grace: number;
  exitWhenIdle?: number | true;
}

const USUAL_GRACE_SECONDS = 20;
const USUAL_IDLE_SECONDS = 300;

async function work(options: WorkerOptions): Promise<void> {
  const [{ createLog }, { killSelfUnlessExited, runWorker }, { onStopSignal }] = await Promise.all([
    import('../logger.ts'),
    import('../../api/cluster/worker.ts'),
    import('../signals.ts'),
  ]);
  const log = createLog({ timestamps: true });
  const exitWhenIdleSeconds = options.exitWhenIdle === true ? USUAL_IDLE_SECONDS : options.exitWhenIdle;
  const plugins = options.plugin
    ? await (await import('../../api/options/plugins.ts')).namedPlugins(options.plugin, options.python)
    : [];
  for (const { location, name, version } of plugins) log.info(`plug-in ${location}:${name} has the hash ${version}`);

  // Waiting for a server is idle time too, or a VM that can never connect would be paid for without end.
  const leave = (): void => {
    log.info(`no connection for ${exitWhenIdleSeconds} s; leaving`);
    process.exit();
  };
  const waiting = exitWhenIdleSeconds && setTimeout(leave, 1_000 * exitWhenIdleSeconds).unref();
  await runWorker({ ...options, exitWhenIdleSeconds }, plugins, log, (worker, threads) => {
    clearTimeout(waiting);
    onStopSignal((count) => {
      log.info(count > 1 ? 'giving running tasks back' : `draining: running tasks have ${options.grace} s to finish`);
      worker.drain(count > 1 ? 0 : options.grace);
    });
    log.info(`worker ready with ${threads} thread(s)`);
  });
  log.info('worker stopped');
  killSelfUnlessExited();
}

export function addWorkerCommand(program: Command): void {
  const command = program
    .command('worker')
    .description('compute for every run on a cluster; it needs no files')
    .addOption(threadsOption())
    .addOption(pluginOption())
    .addOption(pythonOption())
    .option('--grace <seconds>', 'after SIGTERM, how long running tasks may finish', seconds, USUAL_GRACE_SECONDS)
    .option(
      '--exit-when-idle [seconds]',
      `exit with status 0 after this long with no task or no connection (default: ${USUAL_IDLE_SECONDS})`,
      seconds,
    );
  addServerOptions(command).action(work);
}
