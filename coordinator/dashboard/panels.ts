import type { WorkerStatus } from '../../shared/store/store.ts';
import { counted } from '../../shared/wording.ts';
import { describeLaunchers, describeProgress, formatDuration, type RunStatus } from '../dispatch/run-status.ts';
import type { Block } from '../report/document.ts';
import { escapeHtml } from '../report/format.ts';
import { htmlBlock } from '../report/html.ts';
import { failureDetail, failureHeading } from '../results/failures.ts';
import type { RunDetails } from './run-details.ts';

const FAILURES_SHOWN = 20;
const CAUSE_LENGTH = 100;
const MIN_QUIET_SECONDS = 10;

export interface WatchedRun extends RunStatus {
  /** For how long, at least, no result has come in. */
  quietSeconds: number;
}

function section(title: string, blocks: Block[]): string {
  return htmlBlock({ kind: 'section', title, blocks }, 2);
}

function stateOf({ state, stalled, results }: RunStatus): string {
  if (stalled) return 'stalled';
  return state === 'done' && results.failed > 0 ? 'done, with failures' : state;
}

/** An ETA counts finished tasks only, so it stands still while the last ones overrun. */
function countsOf({ state, results, tasks, etaSeconds, stalled, quietSeconds }: WatchedRun): string {
  const isOverdue = etaSeconds !== null && quietSeconds > Math.max(etaSeconds, MIN_QUIET_SECONDS);
  const progress = describeProgress({ results, etaSeconds: stalled || isOverdue ? null : etaSeconds });
  if (state !== 'active') return progress;
  const quiet = isOverdue ? `, none new for ${formatDuration(quietSeconds)}` : '';
  return `${progress}${quiet}; ${counted(tasks.running, 'task')} running, ${tasks.waiting} waiting`;
}

function runRow(run: WatchedRun, isChosen: boolean): string {
  const { id, name, fraction, results, stalled, launchers } = run;
  const waiting = stalled ?? run.queued;
  const origin = launchers.length > 0 ? `<small>${escapeHtml(describeLaunchers(run))}</small>` : '';
  const percent = Math.floor(100 * fraction);
  return `<div class="run${stalled || results.failed > 0 ? ' troubled' : ''}"${isChosen ? ' aria-current="true"' : ''}>
<span><a href="?run=${encodeURIComponent(id)}">${escapeHtml(name)}</a><small>${escapeHtml(id)}</small>${origin}</span>
<span class="state">${stateOf(run)}</span>
<label class="bar" title="of the estimated work since the run was last started"><progress max="100" value="${percent}"></progress>${percent}%</label>
<span class="counts">${countsOf(run)}</span>${waiting ? `<p class="stalled">Waiting: ${escapeHtml(waiting)}</p>` : ''}</div>`;
}

function workerBlocks(workers: readonly WorkerStatus[]): Block[] {
  if (workers.length === 0) return ['None is connected.'];
  const threads = workers.reduce((sum, worker) => sum + worker.threads, 0);
  const byHost = [...workers].sort((a, b) => a.host.localeCompare(b.host) || a.id.localeCompare(b.id));
  const rows = byHost.map(({ host, busy, threads, protosiftVersion, draining, skipping }) => [
    host,
    String(busy),
    String(threads),
    protosiftVersion,
    draining ? 'draining' : skipping.map(({ run, reason }) => `skips ${run}: ${reason}`).join('; ') || 'serving',
  ]);
  const text = (title: string) => ({ title, isText: true });
  const columns = [text('host'), { title: 'busy' }, { title: 'threads' }, text('version'), text('state')];
  const caption = `${counted(workers.length, 'worker')} with ${counted(threads, 'thread')}.`;
  return [{ kind: 'table', caption, columns, rows }];
}

function failureBlocks({ failures }: RunDetails): Block[] {
  const shown = failures.slice(0, FAILURES_SHOWN).map((failure): Block => {
    const [cause] = failure.message.split('\n');
    return {
      kind: 'section',
      title: `${failureHeading(failure)}: ${cause.length > CAUSE_LENGTH ? `${cause.slice(0, CAUSE_LENGTH).trimEnd()}…` : cause}`,
      folded: true,
      blocks: [{ kind: 'code', text: failureDetail(failure) }],
    };
  });
  const hidden = failures.length - shown.length;
  return hidden > 0 ? [...shown, `And ${counted(hidden, 'more cause')}; "protosift status --json" lists all.`] : shown;
}

function rankBlocks({ results }: RunStatus, { ranks, notes }: RunDetails): Block[] {
  if (!ranks) return results.remaining > 0 ? ['No dataset is finished yet.'] : notes;
  const warning = 'Ranks and marks will change as more datasets finish: quote only the final table.';
  return [...(results.remaining > 0 ? [warning] : []), ranks, ...notes];
}

/** The HTML of each panel, by its id. `details` are those of `chosen`, or why there are none. */
export function panelsOf(
  runs: readonly WatchedRun[],
  workers: readonly WorkerStatus[],
  chosen: RunStatus | undefined,
  details: RunDetails | string,
): Record<string, string> {
  const rows = runs.map((run) => runRow(run, run === chosen));
  const isReady = typeof details !== 'string';
  const rankTitle = `Ranks of ${chosen?.name}${chosen?.results.remaining ? ', so far' : ''}`;
  const hasFailures = isReady && details.failures.length > 0;
  return {
    runs: `<h2>Runs</h2>${rows.join('\n') || '<p>None yet.</p>'}`,
    failures: hasFailures ? section(`Failures of ${chosen?.name}`, failureBlocks(details)) : '',
    ranks: chosen ? section(rankTitle, isReady ? rankBlocks(chosen, details) : [details]) : '',
    workers: section('Workers', workerBlocks(workers)),
  };
}
