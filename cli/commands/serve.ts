import type { Command } from 'commander';
import type { ServerOptions } from '../../api/options/server-options.ts';
import { collect, DASHBOARD_PORT, LOOPBACK, portNumber } from '../options.ts';
import { addServerOptions } from '../server-options.ts';

async function serve(options: ServerOptions & { host: string; port: number; allowHost?: string[] }): Promise<void> {
  const [{ createLog }, { withCluster }, { interruption }, { serveCluster }] = await Promise.all([
    import('../logger.ts'),
    import('../../api/cluster/cluster.ts'),
    import('../signals.ts'),
    import('../../api/dashboard.ts'),
  ]);
  const log = createLog({ timestamps: true });
  await withCluster(options, 'wait', log, (backEnd) => serveCluster({ backEnd }, options, interruption('')));
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('tend detached runs, and serve the read-only dashboard, /healthz and /metrics')
    .option('--host <address>', 'the address to listen on; the pages have no password', LOOPBACK)
    .option('--allow-host <name>', 'a domain name by which the pages may be asked for; may be repeated', collect)
    .option('--port <n>', 'the port to listen on; 0 takes a free one', portNumber, DASHBOARD_PORT);
  addServerOptions(command).action(serve);
}
