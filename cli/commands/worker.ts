import type { Command } from 'commander';
import type { ServerOptions } from '../../api/server-options.ts';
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
const HARD_KILL_MS = 5_000;

async function work(options: WorkerOptions): Promise<void> {
  const [{ createLog }, { withCluster }, { onStopSignal }, { Slot }, { defaultThreadCount }, { Worker }] =
    await Promise.all([
      import('../logger.ts'),
      import('../../api/cluster.ts'),
      import('../signals.ts'),
      import('../../worker/pool/slot.ts'),
      import('../../worker/pool/thread-count.ts'),
      import('../../worker/worker.ts'),
    ]);
  const log = createLog({ timestamps: true });
  const exitWhenIdleSeconds = options.exitWhenIdle === true ? USUAL_IDLE_SECONDS : options.exitWhenIdle;
  const plugins = options.plugin
    ? await (await import('../../api/plugins.ts')).namedPlugins(options.plugin, options.python)
    : [];
  for (const { location, name, version } of plugins) log.info(`plug-in ${location}:${name} has the hash ${version}`);

  await withCluster(options, 'wait', log, async (cluster) => {
    const slots = Array.from({ length: options.threads ?? defaultThreadCount() }, () => new Slot(log, plugins));
    const worker = new Worker(cluster, slots, { exitWhenIdleSeconds, plugins: plugins.map(({ version }) => version) });
    onStopSignal((count) => {
      log.info(count > 1 ? 'giving running tasks back' : `draining: running tasks have ${options.grace} s to finish`);
      worker.drain(count > 1 ? 0 : options.grace);
    });
    log.info(`worker ready with ${slots.length} thread(s)`);
    await worker.run();
    await Promise.all(slots.map((slot) => slot.close()));
  });
  log.info('worker stopped');
  // A thread inside a native call would hold up even process.exit.
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), HARD_KILL_MS).unref();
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
      `exit with status 0 after this long with no task (default: ${USUAL_IDLE_SECONDS})`,
      seconds,
    );
  addServerOptions(command).action(work);
}
