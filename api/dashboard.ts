import { once, setMaxListeners } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { Dashboard, type Listening } from '../coordinator/dashboard/server.ts';
import { LiveView, lastView, type OutputFiles, type Watched } from '../coordinator/dashboard/view.ts';
import { tendAllRuns } from '../coordinator/dispatch/tend-all.ts';
import type { RunResults } from '../coordinator/results/run-results.ts';
import { writeRunOutputs } from './outputs/report.ts';
import type { Watcher } from './sweep/settings.ts';
import type { Conclusion, PreparedSweep } from './sweep/sweep.ts';

/** The same bytes that `collect` would write. */
async function makeOutputs(results: RunResults): Promise<OutputFiles> {
  const folder = mkdtempSync(join(tmpdir(), 'protosift-'));
  try {
    await writeRunOutputs(results, folder);
    return new Map(globSync('**', { cwd: folder }).map((path) => [path, readFileSync(join(folder, path))]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function serveDashboard(watched: Watched, listening: Listening): Promise<Dashboard> {
  return Object.assign(await Dashboard.open(listening), { live: new LiveView(watched, makeOutputs) });
}

/** Tends all runs and serves the dashboard, until `stop`. */
export async function serveCluster(watched: Watched, listening: Listening, stop: AbortSignal): Promise<void> {
  const dashboard = await serveDashboard(watched, listening);
  setMaxListeners(0, stop);
  watched.backEnd.log.info(`tending all runs; the dashboard is at ${dashboard.url}`);
  void tendAllRuns(watched.backEnd, stop);
  if (!stop.aborted) await once(stop, 'abort');
  await dashboard.close();
}

/** It listens first, so that a port which is taken stops nothing half way. Open pages end on what the folder holds. */
export async function withDashboard(
  { layout, out }: PreparedSweep,
  listening: Listening & { orAnyPort: boolean },
  sweep: (url: string, watch: Watcher['watch']) => Promise<Conclusion>,
): Promise<Conclusion> {
  const dashboard = await Dashboard.open(listening).catch((error) =>
    listening.orAnyPort ? Dashboard.open({ ...listening, port: 0 }) : Promise.reject(error),
  );
  const folder = { run: layout.manifest.id, path: out };
  let hasBegun = false;
  let conclusion: Conclusion | undefined;
  try {
    conclusion = await sweep(`${dashboard.url}?run=${folder.run}`, (watched) => {
      hasBegun = true;
      dashboard.live = watched && new LiveView({ ...watched, folder }, makeOutputs);
    });
    return conclusion;
  } finally {
    dashboard.live = undefined;
    if (hasBegun)
      await Promise.allSettled([lastView(out, conclusion?.analysis).then((view) => dashboard.endWith(view))]);
    await dashboard.close();
  }
}
