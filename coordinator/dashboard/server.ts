import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { BackEnd } from '../../shared/back-end.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { within } from '../../shared/waiting.ts';
import { type ClusterStatus, clusterStatus } from '../run-status.ts';
import { METRICS_TYPE, metricsText, remainingWork } from './metrics.ts';
import { DASHBOARD_PAGE, panelsOf } from './page.ts';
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

function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host);
}

/** While a server is away its commands wait, and a request must not wait with them. */
async function promptly<Value>(server: string, answer: Promise<Value>): Promise<Value> {
  const wrapped = await within(
    STORE_MS,
    answer.then((value) => ({ value })),
  );
  if (!wrapped) throw new Error(`the ${server} does not answer`);
  return wrapped.value;
}

function routesOf({ store, queue }: BackEnd): Record<string, (query: URLSearchParams) => Promise<Reply>> {
  const cache = new RunDetailsCache(store);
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
      status.runs.sort(
        (a, b) => Number(b.state === 'active') - Number(a.state === 'active') || a.name.localeCompare(b.name),
      );
      const chosen = status.runs.find(({ id }) => id === query.get('run')) ?? status.runs.at(0);
      const details = chosen && (await within(DETAILS_MS, cache.get(chosen).catch(messageOf)));
      return json(panelsOf(status, chosen, details ?? 'The table is being worked out.'));
    },
  };
}

/** The live page, health and metrics. Nothing here changes a run. */
export async function serveDashboard(backEnd: BackEnd, host: string, port: number): Promise<Dashboard> {
  const routes = routesOf(backEnd);
  const replyTo = async ({ method, url, headers }: IncomingMessage): Promise<Reply> => {
    if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'This server is read-only.\n' };
    // Another site could otherwise point its own name at this machine, and read the runs through a visitor's browser.
    if (isLoopback(host) && !isLoopback((headers.host ?? '').replace(/:\d+$/, ''))) {
      return { status: 403, body: 'Ask for this page as localhost.\n' };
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
