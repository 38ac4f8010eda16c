import { once, setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { extname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { InputError, messageOf } from '../../shared/errors.ts';
import { pause } from '../../shared/waiting.ts';
import { METRICS_TYPE, metricsText, remainingWork } from './metrics.ts';
import { dashboardPage } from './page.ts';
import { panelsOf } from './panels.ts';
import type { LiveView, View } from './view.ts';

const UPDATE_MS = 1_000;
/** A page that has not asked for this long is taken to be closed. */
const PAGE_SILENCE_MS = 6_000;
const MAX_PAGES = 1_000;
const POLL_MS = 50;
const HTML = 'text/html; charset=utf-8';
/** Any other output is downloaded. */
const SHOWN_TYPES: Record<string, string> = { '.html': HTML, '.svg': 'image/svg+xml' };
const NOT_FOUND: Reply = { status: 404, body: 'No such page.\n' };
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; img-src data:; font-src data:",
};

export interface Listening {
  host: string;
  port: number;
  /** Domain names by which the pages may be asked for. */
  allowHost?: readonly string[];
}

interface Reply {
  status?: number;
  type?: string;
  body: string | Uint8Array;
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

/** The live page, reports, health and metrics. Nothing here changes a run. */
export class Dashboard {
  /** Open pages stand still while there is none. */
  live?: LiveView;
  readonly #listening: Listening;
  readonly #openPages = new LRUCache<string, true>({ max: MAX_PAGES, ttl: PAGE_SILENCE_MS });
  readonly #ended = new AbortController();
  #lastView?: View;
  readonly #server = createServer(async (request, response) => {
    const reply = await this.#replyTo(request).catch(
      (error): Reply => ({ status: 503, body: `${messageOf(error)}\n` }),
    );
    const { status = 200, type = 'text/plain; charset=utf-8', body } = reply;
    response.writeHead(status, { ...HEADERS, 'content-type': type }).end(body);
  });

  static async open(listening: Listening): Promise<Dashboard> {
    const dashboard = new Dashboard(listening);
    await once(dashboard.#server.listen(listening.port, listening.host), 'listening').catch((cause) => {
      throw new InputError(`cannot serve the dashboard: ${messageOf(cause)}`);
    });
    return dashboard;
  }

  private constructor(listening: Listening) {
    this.#listening = listening;
    setMaxListeners(0, this.#ended.signal);
  }

  get url(): string {
    const { host } = this.#listening;
    return `http://${host.includes(':') ? `[${host}]` : host}:${(this.#server.address() as AddressInfo).port}/`;
  }

  /** Waits until each open page has fetched the view that is to stay on it. */
  async endWith(view: View): Promise<void> {
    this.#lastView = view;
    this.#ended.abort();
    while ([...this.#openPages.keys()].length > 0) await pause(POLL_MS);
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, 'close');
  }

  async #replyTo({ method, url, headers }: IncomingMessage): Promise<Reply> {
    const { host, allowHost = [] } = this.#listening;
    if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'This server is read-only.\n' };
    if (!isOwnName(headers.host ?? '', [host, ...allowHost])) {
      return {
        status: 403,
        body: 'Ask for this page by IP address or as localhost, or name the host in --allow-host.\n',
      };
    }
    const { pathname, searchParams } = new URL(url ?? '/', 'http://localhost');
    if (pathname === '/') return { type: HTML, body: dashboardPage() };
    if (pathname === '/panels.json')
      return json(await this.#update(searchParams.get('page') ?? '', searchParams.get('run') ?? ''));
    return this.live ? liveReply(this.live, pathname) : { status: 503, body: 'No run is under way.\n' };
  }

  /** A page asks again at once, and waits here: a browser would slow its own timers while its tab is hidden. */
  async #update(page: string, run: string): Promise<Update> {
    const hasAsked = this.#openPages.has(page);
    this.#openPages.set(page, true);
    if (hasAsked) await pause(UPDATE_MS, this.#ended.signal);
    if (this.#lastView) {
      this.#openPages.delete(page);
      return { ...updateOf(this.#lastView), isLast: true };
    }
    const { live } = this;
    const update = live && (await liveUpdate(live, run));
    // Servers that were stopped on purpose meanwhile are no outage.
    return (live === this.live && update) || {};
  }
}

interface Update {
  chosen?: string;
  panels?: Record<string, string>;
  notice?: string;
  isLast?: true;
}

function updateOf(view: View, hasOutage = false): Update {
  return { chosen: typeof view.chosen === 'string' ? undefined : view.chosen.id, panels: panelsOf(view, hasOutage) };
}

async function liveUpdate(live: LiveView, run: string): Promise<Update> {
  const [outages, view] = await Promise.all([live.outages(), live.view(run).catch(messageOf)]);
  const causes = outages.join(', and ');
  if (typeof view === 'string') return { notice: `${causes || view}. This page is out of date.` };
  return { ...updateOf(view, causes !== ''), notice: causes && `${causes}. No task starts until it is back.` };
}

async function liveReply(live: LiveView, path: string): Promise<Reply> {
  if (path === '/healthz') {
    const outages = await live.outages();
    return outages.length > 0 ? { status: 503, body: `${outages.join('\n')}\n` } : { body: 'ok\n' };
  }
  if (path === '/metrics') return { type: METRICS_TYPE, body: await metricsText(await live.status('active')) };
  if (path === '/status.json') {
    const status = await live.status('all');
    return json({ ...remainingWork(status), ...status, runs: await live.shown(status.runs) });
  }
  const [, run, file] = /^\/runs\/(\w+)\/(.+)/.exec(path) ?? [];
  const body = run && (await live.outputs(run))?.get(decodeURIComponent(file));
  return body ? { type: SHOWN_TYPES[extname(file)] ?? 'application/octet-stream', body } : NOT_FOUND;
}
