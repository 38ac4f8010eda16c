// From `run --ssh` to the first remote result, on hosts behind an sshd on loopback that have no Node.js.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { Rig } from '../support/rig.ts';
import { serverEnvironment } from '../support/server-binaries.ts';
import { SshHosts } from '../support/ssh-hosts.ts';
import { until } from '../support/until.ts';
import { median, printTable } from './measure.ts';

const RUNS = 3;
const secondsSince = (start) => (performance.now() - start) / 1_000;

/** The result is counted when it is in the output folder. */
async function firstResult(rig, flags, out) {
  const journal = rig.at(`${out}/store/results.journal`);
  const hasResult = () => existsSync(journal) && readFileSync(journal).includes('\t');
  const start = performance.now();
  const run = rig.run(...flags, '--out', out);
  await until('a result arrives', () => run.child.exitCode !== null || hasResult());
  const seconds = secondsSince(start);
  const { status, stderr } = await run.finished;
  assert.equal(status, 0, stderr);
  return { seconds, whole: secondsSince(start) };
}

async function allReady(rig, flags) {
  const start = performance.now();
  const { status, stderr } = await rig.start(['cluster', 'up', ...flags]).finished;
  const seconds = secondsSince(start);
  await rig.start(['cluster', 'down']).finished;
  assert.equal(status, 0, stderr);
  return seconds;
}

export async function launch() {
  const hosts = await SshHosts.open();
  const env = { ...serverEnvironment(), PROTOSIFT_CLUSTER: hosts.at('cluster') };
  const rig = await Rig.open({ study: {}, env });
  try {
    const timings = { fresh: [], 'seen before': [] };
    for (let run = 0; run < RUNS; run++) {
      const flags = hosts.flags(hosts.add(`host${run}`));
      for (const [kind, list] of Object.entries(timings)) list.push(await firstResult(rig, flags, `${kind}${run}`));
    }
    const sixteen = hosts.flags(...Array.from({ length: 16 }, (_, index) => hosts.add(`many${index}`)));
    const rows = [];
    for (const [host, list] of Object.entries(timings)) {
      const { seconds, whole } = median(RUNS, (_, run) => list[run]);
      const ready = await allReady(rig, sixteen);
      rows.push({ host, 'first result, s': seconds, 'whole command, s': whole, '16 hosts ready, s': ready });
    }
    printTable(
      'Starting workers over SSH (goals for the first result: 20 s on a fresh host, 3 s on one seen before)',
      rows,
    );
  } finally {
    await rig.close();
    await hosts.close();
  }
}
