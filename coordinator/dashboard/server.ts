import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import type { BackEnd } from '../../shared/back-end.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { within } from '../../shared/waiting.ts';
import { type ClusterStatus, clusterStatus, type RunStatus } from '../dispatch/run-status.ts';
import { METRICS_TYPE, metricsText, remainingWork } from './metrics.ts';
import { DASHBOARD_PAGE } from './page.ts';
import { panelsOf, type WatchedRun } from './panels.ts';
import { RunDetailsCache } from './run-details.ts';

const STORE_MS = 3_000;
const DETAILS_MS = 500;
/** No run has this id; asking for its backlog shows whether the queue answers. */
const NO_RUN = '0'.repeat(16);
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; img-src data:",
};

export interface Dashboard {
  url: string;
  close(): Promise<void>;
}

interface Reply {
  status?: number;
  type?: string;
  body: string;
}

function json(value: unknown): Reply {
  return { type: 'application/json', body: JSON.stringify(value) };
}

/**
 * Another site could point its own name at this machine, and read the runs through a visitor's browser. No site owns
 * an IP address or a name without a dot, such as localhost.
 */
function isOwnName(header: string, allowed: readonly string[]): boolean {
  const name = header.replace(/:\d+$/, '').toLowerCase();
  return !name.includes('.') || isIP(name) !== 0 || allowed.some((other) => other.toLowerCase() === name);
}

/** Adds to each run how long its counts have stood still, as far as these calls have seen. */
function quietWatch(): (runs: RunStatus[]) => WatchedRun[] {
  let changes = new Map<string, number>();
  const keyOf = ({ id, results, stalled }: RunStatus): string => JSON.stringify([id, results, stalled]);
  return (runs) => {
    const now = performance.now();
    changes = new Map(runs.map((run) => [keyOf(run), changes.get(keyOf(run)) ?? now]));
    return runs.map((run) => ({ ...run, quietSeconds: (now - (changes.get(keyOf(run)) ?? now)) / 1_000 }));
  };
}

/** While a server is away its commands wait, and a request must not wait with them. */
async function promptly<Value>(server: string, answer: Promise<Value>): Promise<Value> {
  const [outcome] = (await within(STORE_MS, Promise.allSettled([answer]))) ?? [];
  if (!outcome) throw new Error(`the ${server} does not answer`);
  if (outcome.status === 'rejected') throw new Error(`the ${server} failed: ${messageOf(outcome.reason)}`);
  return outcome.value;
}

function routesOf({ store, queue }: BackEnd): Record<string, (query: URLSearchParams) => Promise<Reply>> {
  const cache = new RunDetailsCache(store);
  const watch = quietWatch();
  const statusNow = (which: 'all' | 'active'): Promise<ClusterStatus> => promptly('store', clusterStatus(store, which));
  return {
    '/': async () => ({ type: 'text/html; charset=utf-8', body: DASHBOARD_PAGE }),
    '/healthz': async () => {
      await Promise.all([promptly('store', store.run(NO_RUN)), promptly('queue', queue.backlog(NO_RUN))]);
      return { body: 'ok\n' };
    },
    '/metrics': async () => ({ type: METRICS_TYPE, body: await metricsText(await statusNow('active')) }),
    '/status.json': async () => {
      const status = await statusNow('all');
      return json({ ...remainingWork(status), ...status });
    },
    '/panels.json': async (query) => {
      const status = await statusNow('all');
      const runs = watch(status.runs).sort(
        (a, b) =>
          Number(b.state === 'active') - Number(a.state === 'active') ||
          a.name.localeCompare(b.name) ||
          a.id.localeCompare(b.id),
      );
      const chosen = runs.find(({ id }) => id === query.get('run')) ?? runs.at(0);
      const details = chosen && (await within(DETAILS_MS, cache.get(chosen).catch(messageOf)));
      const panels = panelsOf(runs, status.workers, chosen, details ?? 'The table is being worked out.');
      return json({ chosen: chosen?.id, panels });
    },
  };
}

/** The live page, health and metrics. Nothing here changes a run. */
export async function serveDashboard(
  backEnd: BackEnd,
  host: string,
  port: number,
  allowedHosts: readonly string[] = [],
): Promise<Dashboard> {
  const routes = routesOf(backEnd);
  const replyTo = async ({ method, url, headers }: IncomingMessage): Promise<Reply> => {
    if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'This server is read-only.\n' };
    if (!isOwnName(headers.host ?? '', [host, ...allowedHosts])) {
      return {
        status: 403,
        body: 'Ask for this page by IP address or as localhost, or name the host in --allow-host.\n',
      };
    }
    const { pathname, searchParams } = new URL(url ?? '/', 'http://localhost');
    return routes[pathname]?.(searchParams) ?? { status: 404, body: 'No such page.\n' };
  };
  const server = createServer(async (request, response) => {
    const reply = await replyTo(request).catch((error): Reply => ({ status: 503, body: `${messageOf(error)}\n` }));
    const { status = 200, type = 'text/plain; charset=utf-8', body } = reply;
    response.writeHead(status, { ...HEADERS, 'content-type': type }).end(body);
  });
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new InputError(`cannot serve the dashboard: ${messageOf(error)}`);
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
