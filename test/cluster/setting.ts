import { expect } from 'vitest';
import { Rig } from '../support/rig.ts';
import { startServers } from '../support/servers.ts';
import { until } from '../support/until.ts';

/** Short, so that a lost task comes back soon. A lease that runs out early on a busy machine changes no result. */
export const QUICK_LEASE = ['--ack-wait', '1'];

/** A rig that is closed when the test ends. */
export async function localRig(test, settings) {
  const rig = await Rig.open(settings);
  test.onTestFinished(() => rig.close());
  return rig;
}

export async function clusterRig(test, settings, serverFlags) {
  const servers = await startServers(serverFlags);
  test.onTestFinished(servers.stop);
  return localRig(test, { ...settings, servers });
}

/** Lets `allowed` calls of the plug-in through, and gives the run's record once `threads` are held in the next ones. */
export async function heldAt(rig, allowed, threads) {
  rig.control({ allowed });
  await until('the threads are held', () => rig.calls().length >= allowed + threads);
  const run = await rig.record('their tasks are leased', ({ running }) => running >= threads);
  expect(run.done.tasks).toBeGreaterThan(0);
  expect(run.done.tasks).toBeLessThan(run.plan.tasks);
  return run;
}

/** Starts a run and its workers, and holds them with some tasks done, some running and some waiting. */
export async function inMidRun(rig, { workers = 1, runFlags = QUICK_LEASE, workerFlags } = {}) {
  rig.control({ allowed: 20 });
  const started = {
    run: rig.run(...runFlags),
    workers: Array.from({ length: workers }, () => rig.worker(workerFlags)),
  };
  return { ...started, record: await heldAt(rig, 20, workers) };
}

/** Lets the plug-in go on. The run must end well, with the scores and records of the undisturbed one. */
export async function expectAsUndisturbed(rig, run, { outcome }, out) {
  rig.control({});
  const { status, stderr } = await run.finished;
  expect(status, stderr).toBe(0);
  expect(await rig.outcome(out)).toEqual(outcome);
}
