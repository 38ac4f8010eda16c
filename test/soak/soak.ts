// Usage: npm run soak [-- SEED [FAULTS]]. The seed fixes the faults and their order; where they land depends on timing.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { connect } from '@nats-io/transport-node';
import { deleteRun } from '../../coordinator/dispatch/steering.ts';
import { silentLog } from '../../shared/log.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { NatsQueue } from '../../shared/queue/nats-queue.ts';
import { pause, within } from '../../shared/waiting.ts';
import { BUILT_IN_STUDY, FAULTY_STUDY, Rig, undisturbed } from '../support/rig.ts';
import { startServers } from '../support/servers.ts';
import { writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';

const [seed = 1, wantedFaults = 200] = process.argv.slice(2).map(Number);
const LIMIT_MS = 10_000 * wantedFaults;
const ACK_WAIT_MS = 1_000;
/** Well under the losses at which a task is given up. The run is then left to finish. */
const FAULTS_PER_RUN = 40;
const SLEEP_MS = { 2: 40, 3: 40 };
const STUDIES = [
  { study: { ...FAULTY_STUDY, repeats: 12 }, rows: 60 },
  { study: { ...BUILT_IN_STUDY, repeats: 3 }, rows: 300 },
];

const random = randomStream({ seed }, 'data');
/** Apart from the other draws, whose number depends on when runs end. */
const faultOrder = randomStream({ seed }, 'shuffle');
const anyOf = (list, from = random) => list[from.below(list.length)];
const references = await Promise.all(STUDIES.map(undisturbed));
const servers = await startServers();
const { nats, redis } = servers;
const rig = await Rig.open({ servers });
const queue = await NatsQueue.connect({ url: nats.url, patience: 'reconnect' }, silentLog);

const newWorker = () => rig.worker(['--threads', String(1 + random.below(2)), '--grace', '0.2']);
const newCoordinator = () => rig.run('--ack-wait', String(ACK_WAIT_MS / 1_000));
const workers = [newWorker(), newWorker()];
let coordinator, serve, runId, rollBack;

async function end(command, signal) {
  command.child.kill(signal);
  await command.finished;
}

async function replaceWorker(place, signal) {
  assert.equal(workers[place].child.exitCode, null, `A worker ended by itself:\n${workers[place].stderr}`);
  await end(workers[place], signal);
  workers[place] = newWorker();
}

async function freeze({ child }) {
  child.kill('SIGSTOP');
  await pause(ACK_WAIT_MS + random.below(500));
  child.kill('SIGCONT');
}

const FAULTS = {
  'kill -9 of a worker': () => replaceWorker(random.below(2), 'SIGKILL'),
  'kill -9 of all workers': () => Promise.all([0, 1].map((place) => replaceWorker(place, 'SIGKILL'))),
  'a worker drained and replaced': () => replaceWorker(random.below(2), 'SIGTERM'),
  'a worker frozen past its lease': () => freeze(anyOf(workers)),
  async 'kill -9 of the coordinator'() {
    assert.ok(!coordinator.child.exitCode, `The coordinator failed:\n${coordinator.stderr}`);
    await end(coordinator, 'SIGKILL');
    coordinator = newCoordinator();
  },
  'the coordinator frozen': () => freeze(coordinator),
  async 'a second coordinator started or killed'() {
    serve = serve ? await end(serve, 'SIGKILL') : rig.start(['serve', '--port', '0']);
  },
  'kill -9 of NATS, store kept': () => nats.restart(),
  'kill -9 of NATS, store wiped': () => nats.restart(nats.wipe),
  'NATS frozen': () => freeze(nats),
  async 'a damaged message'() {
    const connection = await connect({ servers: nats.url });
    connection.publish(`protosift.tasks.${runId}`, 'damaged');
    await connection.drain();
  },
  'kill -9 of Redis, log kept': () => redis.restart(),
  async 'kill -9 of Redis, rolled back'() {
    await rollBack();
    rollBack = undefined;
  },
  'Redis frozen': () => freeze(redis),
};

const struck = Object.fromEntries(Object.keys(FAULTS).map((name) => [name, 0]));
const totals = { faults: 0, runs: 0, tasks: 0, records: 0 };
const isUnfinished = ({ state, done, plan }) => state === 'active' && done.tasks < plan.tasks;

/** A command that is starting needs its servers to be up. */
const isLaunched = () => coordinator.stderr.includes('to compute') || coordinator.child.exitCode !== null;

async function strikeWhileItRuns() {
  for (let faults = 0; faults < FAULTS_PER_RUN && totals.faults < wantedFaults; faults++) {
    await until('the coordinator has joined the run', isLaunched);
    const before = await rig.record();
    runId = before.id;
    if (!rollBack || faults % 5 === 0) rollBack = rig.snapshotRedis();
    await pause(random.below(200));
    if (!isUnfinished(await rig.record())) return;
    const name = anyOf(Object.keys(FAULTS), faultOrder);
    console.log(`fault ${++totals.faults}: ${name}, at task ${before.done.tasks} of ${before.plan.tasks}`);
    await FAULTS[name]();
    struck[name]++;
    // Half of the faults land on a cluster that has not yet recovered from the last one.
    if (random.below(2) === 0) continue;
    const after = await rig.record();
    await rig.record(`work goes on after ${name}`, (now) => !isUnfinished(now) || now.done.tasks > after.done.tasks);
  }
}

async function soakOneRun({ study, rows }, { outcome }) {
  writeStudy(rig.at('.'), study, rows);
  rig.control({ sleepMs: SLEEP_MS });
  [coordinator, rollBack] = [newCoordinator(), undefined];
  await strikeWhileItRuns();
  rig.control({});
  const { status, stderr } = await coordinator.finished;
  assert.equal(status, 0, stderr);
  assert.deepEqual(await rig.outcome(), outcome);
  // The folder may be whole while Redis, rolled back at the last moment, is not.
  if (isUnfinished(await rig.record())) await rig.start(['retry', runId]).finished;
  assert.deepEqual(await rig.recordsInRedis(), outcome.records);

  const run = await rig.record();
  totals.runs++;
  totals.tasks += run.plan.tasks;
  totals.records += Object.keys(outcome.records).length;
  // With no worker awake, no late commit can hand a result to the next run.
  await Promise.all(workers.map((worker) => end(worker, 'SIGKILL')));
  await deleteRun(run, { store: rig.store, queue });
  assert.deepEqual(await rig.recordsInRedis(), {});
  rmSync(rig.at('out'), { recursive: true });
  workers.splice(0, 2, newWorker(), newWorker());
}

async function soak() {
  while (totals.faults < wantedFaults) {
    const turn = totals.runs % STUDIES.length;
    await soakOneRun(STUDIES[turn], references[turn]);
  }
  return true;
}

try {
  assert.ok(await within(LIMIT_MS, soak()), 'The soak ran out of time.');
  console.table(struck);
  console.log(`Seed ${seed}: nothing was lost or altered.`, totals);
} catch (error) {
  console.error(error, ...[coordinator, ...workers].map(({ stderr }) => `\n---\n${stderr.slice(-2_000)}`));
  process.exitCode = 1;
} finally {
  await Promise.all([rig.close(), queue.close(), servers.stop()]);
  process.exit();
}
