import type { WorkerStatus } from '../../shared/store/store.ts';
import { failureDetail, failureHeading } from '../failures.ts';
import type { Block } from '../report/document.ts';
import { escapeHtml, htmlBlock } from '../report/html.ts';
import { PAGE_SCRIPT, PAGE_STYLE } from '../report/page-assets.ts';
import { type ClusterStatus, describeProgress, type RunStatus } from '../run-status.ts';
import type { RunDetails } from './run-details.ts';

const FAILURES_SHOWN = 50;

const STYLE = `
.run { display: grid; grid-template-columns: minmax(8rem, 18rem) 6rem 12rem 1fr; gap: 0 1rem; align-items: center; padding: .35rem .5rem }
.run[aria-current] { background: #e3f1fa }
.run a { color: #0072b2; overflow-wrap: anywhere }
.run small { display: block; color: #555 }
.run progress { width: 100%; accent-color: #0072b2 }
.run .stalled { grid-column: 1 / -1; margin: .3rem 0; max-width: none; background: #fff3d6; border-left: 4px solid #e69f00; padding: .3rem .8rem }
@media (max-width: 800px) { .run { grid-template-columns: 1fr 1fr } }
`;

/** Only a panel that changed is replaced, so that a sorted table or an opened failure stays as it is. */
const SCRIPT = `
const shown = {};
const notice = document.getElementById('notice');
async function refresh() {
  try {
    const response = await fetch('panels.json' + location.search);
    if (!response.ok) throw new Error(await response.text());
    for (const [id, html] of Object.entries(await response.json())) {
      if (shown[id] !== html) document.getElementById(id).innerHTML = shown[id] = html;
    }
    notice.hidden = true;
  } catch (error) {
    const cause = error instanceof TypeError ? 'protosift has stopped, or its run has ended' : error.message;
    notice.textContent = 'This page is out of date: ' + cause;
    notice.hidden = false;
  }
  setTimeout(refresh, document.hidden ? 10000 : 1000);
}
refresh();
`;

export const DASHBOARD_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>protosift</title>
<style>${PAGE_STYLE}${STYLE}</style>
<header><h1>protosift</h1><p id="notice" class="warning" role="alert" hidden></p></header>
<main><div id="runs"></div><div id="ranks"></div><div id="failures"></div><div id="workers"></div></main>
<script>${PAGE_SCRIPT}${SCRIPT}</script>
</html>
`;

function section(title: string, blocks: Block[]): string {
  return htmlBlock({ kind: 'section', title, blocks }, 2);
}

function runRow(run: RunStatus, isChosen: boolean): string {
  const { id, name, state, fraction, tasks, stalled } = run;
  const running = state === 'active' ? `; ${tasks.running} task(s) running, ${tasks.waiting} waiting` : '';
  return `<div class="run"${isChosen ? ' aria-current="true"' : ''}>
<span><a href="?run=${encodeURIComponent(id)}">${escapeHtml(name)}</a><small>${escapeHtml(id)}</small></span>
<span>${state}</span><progress value="${fraction.toFixed(3)}" aria-label="work done"></progress>
<span>${describeProgress(run)}${running}</span>${stalled ? `<p class="stalled">Waiting: ${escapeHtml(stalled)}</p>` : ''}</div>`;
}

function workerBlocks(workers: readonly WorkerStatus[]): Block[] {
  if (workers.length === 0) return ['None is connected.'];
  const threads = workers.reduce((sum, worker) => sum + worker.threads, 0);
  const rows = workers.map(({ host, busy, threads, protosiftVersion, draining, skipping }) => [
    host,
    String(busy),
    String(threads),
    protosiftVersion,
    draining ? 'draining' : skipping.map(({ run, reason }) => `skips ${run}: ${reason}`).join('; ') || 'serving',
  ]);
  const text = (title: string) => ({ title, isText: true });
  const columns = [text('host'), { title: 'busy' }, { title: 'threads' }, text('version'), text('state')];
  return [{ kind: 'table', caption: `${workers.length} worker(s) with ${threads} thread(s).`, columns, rows }];
}

function failureBlocks({ failures }: RunDetails): Block[] {
  const shown = failures.slice(0, FAILURES_SHOWN).map(
    (failure): Block => ({
      kind: 'section',
      title: `${failureHeading(failure)}: ${failure.message.split('\n')[0]}`,
      folded: true,
      blocks: [{ kind: 'code', text: failureDetail(failure) }],
    }),
  );
  return [...shown, ...(failures.length > shown.length ? [`And ${failures.length - shown.length} more causes.`] : [])];
}

/** The HTML of each panel, by its id. `details` are those of `chosen`, or why there are none. */
export function panelsOf(
  { runs, workers }: ClusterStatus,
  chosen: RunStatus | undefined,
  details: RunDetails | string,
): Record<string, string> {
  const rows = runs.map((run) => runRow(run, run === chosen));
  const isReady = typeof details !== 'string';
  const rankTitle = `Ranks of ${chosen?.name}${chosen?.results.remaining ? ', so far' : ''}`;
  return {
    runs: `<h2>Runs</h2>${rows.join('\n') || '<p>None yet.</p>'}`,
    ranks: chosen ? section(rankTitle, isReady ? [details.ranks, ...details.notes] : [details]) : '',
    failures: isReady && details.failures.length > 0 ? section('Failures', failureBlocks(details)) : '',
    workers: section('Workers', workerBlocks(workers)),
  };
}
