import { join } from 'node:path';
import type { WorkerStatus } from '../../shared/store/store.ts';
import { counted } from '../../shared/wording.ts';
import { describeLaunchers, describeProgress, formatDuration } from '../dispatch/run-status.ts';
import type { Block } from '../report/document.ts';
import { escapeHtml } from '../report/figures/markup.ts';
import { htmlBlock } from '../report/html.ts';
import { describeProtocol } from '../report/protocol.ts';
import { summaryOf } from '../report/summary.ts';
import { failureCommands, failureDetail, failureHeading } from '../results/failures.ts';
import type { View, WatchedRun } from './view.ts';

const FAILURES_SHOWN = 20;
const CAUSE_LENGTH = 100;
const MIN_QUIET_SECONDS = 10;
const LINKED_FILES = ['scores.csv', 'folds.csv', 'ranks.csv', 'analysis.json'];

const textColumn = (title: string) => ({ title, isText: true });

function section(title: string, blocks: Block[]): string {
  return htmlBlock({ kind: 'section', title, blocks }, 2);
}

function stateOf({ state, stalled, queued, results }: WatchedRun): string {
  if (stalled || queued) return stalled ? 'stalled' : 'queued';
  return state === 'done' && results.failed > 0 ? 'done, with failures' : state;
}

/** An ETA counts finished tasks only, so it stands still while the last ones overrun. */
function countsOf({ state, results, tasks, etaSeconds, quietSeconds = 0 }: WatchedRun, hasOutage: boolean): string {
  const isOverdue = etaSeconds !== null && quietSeconds > Math.max(etaSeconds, MIN_QUIET_SECONDS);
  const progress = describeProgress({ results, etaSeconds: hasOutage || isOverdue ? null : etaSeconds });
  if (state !== 'active' || !tasks) return progress;
  const quiet = isOverdue ? `, none new for ${formatDuration(quietSeconds)}` : '';
  return `${progress}${quiet}; ${counted(tasks.running, 'task')} running, ${tasks.waiting} waiting`;
}

function runRow(run: WatchedRun, isChosen: boolean, hasOutage: boolean): string {
  const { name, fraction, results, stalled, launchers = [], endedAt } = run;
  const id = escapeHtml(run.id);
  const waiting = stalled ?? run.queued;
  const origin = launchers.length > 0 ? `, ${escapeHtml(describeLaunchers({ launchers, endedAt }))}` : '';
  const percent = Math.floor(100 * fraction);
  return `<div id="run-${id}" class="run${stalled || results.failed > 0 ? ' troubled' : ''}"${isChosen ? ' aria-current="true"' : ''}>
<a href="?run=${id}">${escapeHtml(name)}</a>
<span class="state">${stateOf(run)}</span>
<label class="bar"><progress max="100" value="${percent}"></progress>${percent}%</label>
<span class="counts">${countsOf(run, hasOutage)}</span>
<small><code>${id}</code>${origin}</small>${waiting ? `<p class="stalled">Waiting: ${escapeHtml(waiting)}</p>` : ''}</div>`;
}

function workerState({ draining, skipping, trouble, lacksQueue }: WorkerStatus): string {
  const skips = skipping.map(({ run, reason }) => `skips ${run}: ${reason}`);
  return (
    [draining && 'draining', trouble, lacksQueue && 'cannot reach NATS', ...skips].filter(Boolean).join('; ') ||
    'serving'
  );
}

function fleetBlocks({ workers, lostWorkers, members }: NonNullable<View['fleet']>): Block[] {
  const byHost = (a: WorkerStatus, b: WorkerStatus): number => a.host.localeCompare(b.host) || a.id.localeCompare(b.id);
  const rowOf = (worker: WorkerStatus, state: string, busy: string): string[] => [
    worker.host,
    state,
    busy,
    `${worker.threads}`,
    worker.protosiftVersion,
  ];
  const rows = [
    ...lostWorkers.toSorted(byHost).map((worker) => rowOf(worker, 'lost', '')),
    ...workers.toSorted(byHost).map((worker) => rowOf(worker, workerState(worker), `${worker.busy}`)),
  ];
  const threads = workers.reduce((sum, worker) => sum + worker.threads, 0);
  const caption = `${counted(workers.length, 'worker')} with ${counted(threads, 'thread')}.`;
  const columns = [
    textColumn('host'),
    textColumn('state'),
    { title: 'busy' },
    { title: 'threads' },
    textColumn('version'),
  ];
  const started: Block = {
    kind: 'table',
    caption: 'The hosts and jobs on which protosift starts workers.',
    columns: ['name', 'state'].map(textColumn),
    rows: members.map(({ name, state }) => [name, state]),
  };
  return [
    ...(members.length > 0 ? [started] : []),
    rows.length > 0 ? { kind: 'table', caption, columns, rows } : 'None is connected.',
  ];
}

function failurePanel({ id, name, folder, failures }: WatchedRun): string {
  if (failures.length === 0) return '';
  const shown = failures.slice(0, FAILURES_SHOWN).map((failure) => {
    const [cause] = failure.message.split('\n');
    const title = `${failureHeading(failure)}: ${cause.length > CAUSE_LENGTH ? `${cause.slice(0, CAUSE_LENGTH).trimEnd()}…` : cause}`;
    const { replay, retry } = failureCommands(folder ?? id, failure);
    const blocks: Block[] = [
      { kind: 'code', text: failureDetail(failure) },
      `To run it in the foreground${folder ? '' : ' (add --plugin STUDY if it calls a plug-in)'}, and to compute all failed results again:`,
      { kind: 'code', text: `${replay}\n${retry}` },
    ];
    return htmlBlock({ kind: 'section', id: `failure-${failure.id}`, title, folded: true, blocks }, 3);
  });
  const hidden = failures.length - shown.length;
  const more =
    hidden > 0 ? htmlBlock(`And ${counted(hidden, 'more cause')}; "protosift status --json" lists all.`, 3) : '';
  return `<h2>Failures of ${escapeHtml(name)}</h2>${shown.join('\n')}${more}`;
}

function rankBlocks({ results }: WatchedRun, analysis: View['analysis']): Block[] {
  if (typeof analysis === 'string') return [analysis];
  const hasRanks = analysis.levels.some(({ measures }) => measures.some(({ standings }) => standings.length > 0));
  const summary = summaryOf(analysis);
  if (!hasRanks)
    return results.remaining > 0
      ? ['No dataset is finished yet.']
      : summary.filter((block) => typeof block === 'string');
  const warning = 'Ranks and marks will change as more datasets finish: quote only the final table.';
  const protocol = `Protocol: ${describeProtocol(analysis.manifest)}.`;
  return [...(results.remaining > 0 ? [warning] : []), ...summary, protocol];
}

function outputsPanel({ id, results }: WatchedRun, { fleet, outputsAt }: View): string {
  if (!fleet)
    return outputsAt
      ? `<p>The run has ended. Its report is <code>${escapeHtml(join(outputsAt, 'report.html'))}</code></p>`
      : '';
  const link = (file: string, text = file): string => `<a href="runs/${escapeHtml(id)}/${file}">${text}</a>`;
  const report = link('report.html', `<b>Open the ${results.remaining > 0 ? 'partial ' : ''}report</b>`);
  return `<p class="files">${report} ${LINKED_FILES.map((file) => link(file)).join(' ')}</p>`;
}

/** The HTML of each panel, by its id. */
export function panelsOf(view: View, hasOutage: boolean): Record<string, string> {
  const { runs, chosen, analysis, fleet } = view;
  const active = runs.filter(({ state }) => state === 'active').length;
  const common = {
    count: runs.length > 1 ? `${runs.length} runs, ${active} active` : '',
    runs: runs.map((run) => runRow(run, run === chosen, hasOutage)).join('\n') || '<p>No run yet.</p>',
    workers: fleet ? section('Workers', fleetBlocks(fleet)) : '',
  };
  if (typeof chosen === 'string') {
    return { ...common, outputs: chosen && `<p class="stalled">${escapeHtml(chosen)}</p>`, failures: '', ranks: '' };
  }
  const title = `Ranks of ${chosen.name}${chosen.results.remaining ? ', so far' : ''}`;
  const ranks = section(title, rankBlocks(chosen, analysis));
  return { ...common, outputs: outputsPanel(chosen, view), failures: failurePanel(chosen), ranks };
}
