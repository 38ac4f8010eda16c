// Usage: npm run soak [-- SEED [FAULTS]]. The seed fixes the faults and their order; where they land depends on timing.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from '@nats-io/transport-node';
import { cancelRun, deleteRun } from '../../coordinator/dispatch/steering.ts';
import { Fleet } from '../../coordinator/fleet/fleet.ts';
import { LOOPBACK } from '../../coordinator/fleet/protocol.ts';
import { addressesOf, newSecret } from '../../coordinator/fleet/servers.ts';
import { silentLog } from '../../shared/log.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { withFinder } from '../../shared/plugins/finder.ts';
import { NatsQueue } from '../../shared/queue/nats-queue.ts';
import { pause, within } from '../../shared/waiting.ts';
import { processesIn } from '../support/processes.ts';
import { BUILT_IN_STUDY, FAULTY_STUDY, Rig, undisturbed } from '../support/rig.ts';
import { startShippedServer } from '../support/servers.ts';
import { SshHosts, WITH_NODE } from '../support/ssh-hosts.ts';
import { writeStudy } from '../support/studies.ts';
import { until } from '../support/until.ts';

const [seed = 1, wantedFaults = 200] = process.argv.slice(2).map(Number);
const LIMIT_MS = 10_000 * wantedFaults;
const ACK_WAIT_MS = 1_000;
/** Well under the losses at which a task is given up. The run is then left to finish. */
const FAULTS_PER_RUN = 60;
/** The plug-in goes on by this many calls at a time, so that a run does not end while one slow fault strikes. */
const CALLS_AT_A_TIME = 8;
const STUDIES = [
  { study: { ...FAULTY_STUDY, repeats: 12 }, rows: 60 },
  { study: { ...BUILT_IN_STUDY, repeats: 3 }, rows: 300 },
];

const random = randomStream({ seed }, 'data');
/** Apart from the other draws, whose number depends on when runs end. */
const faultOrder = randomStream({ seed }, 'shuffle');
const anyOf = (list, from = random) => list[from.below(list.length)];
const references = await Promise.all(STUDIES.map(undisturbed));
const password = newSecret();
const [nats, redis] = await Promise.all(
  ['nats', 'redis'].map((name) => startShippedServer(name, { NATS_PASSWORD: password, REDIS_PASSWORD: password })),
);
const plan = {
  listen: LOOPBACK,
  ports: { nats: nats.port, redis: redis.port },
  passwords: { nats: password, redis: password },
};
({ nats: nats.url, redis: redis.url } = addressesOf(plan));
const hosts = await SshHosts.open();
const servers = { nats, redis, flags: ['--nats', nats.url, '--redis', redis.url] };
const rig = await Rig.open({ servers, env: { FAULTY_FOLDER: hosts.controls, PROTOSIFT_USER: 'first' } });
const queue = await NatsQueue.connect({ url: nats.url, patience: 'reconnect' }, silentLog);
const cluster = { store: rig.store, queue, log: silentLog };

const fleet = new Fleet(plan, { hasWork: async () => true, onFailure: assert.fail }, silentLog);
const faulty = { language: 'javascript', target: './faulty.mjs', folder: rig.at('.') };
fleet.briefing.addPlugins(await withFinder(undefined, (finder) => finder.all(faulty)));
const host = { hosts: [hosts.add('remote', WITH_NODE)], sshConfig: hosts.config, threads: 1, env: process.env };

const newWorker = () => rig.worker(['--threads', String(1 + random.below(2)), '--grace', '0.2']);
const ACK_WAIT = ['--ack-wait', String(ACK_WAIT_MS / 1_000)];
const newCoordinator = () => rig.run(...ACK_WAIT);
const workers = [];
let coordinator, serve, rollBack;

/** The first user's run. The second launches the same, or a twin that shares all its results and datasets. */
const ownRun = (what, check = () => true) => rig.record(what, (run) => run.name === 'small' && check(run));
function runAsSecond(...flags) {
  rmSync(rig.at('second'), { recursive: true, force: true });
  const args = ['run', anyOf(['study.yaml', 'twin.yaml']), '--out', 'second', ...ACK_WAIT, ...flags];
  return rig.start(args, { env: { PROTOSIFT_USER: 'second' } }).finished;
}

const runsOf = async (user) =>
  (await rig.store.runs('all')).filter(({ launchers }) => launchers.some((launcher) => launcher.user === user));

async function actAs(user, act) {
  process.env.PROTOSIFT_USER = user;
  for (const { id } of await runsOf(user)) await act(id);
}

async function succeeds(finished) {
  const { status, stderr } = await finished;
  assert.equal(status, 0, stderr);
}

/** The ssh process that holds the tunnels, once its worker is ready. */
async function tunnel() {
  const find = () => processesIn(hosts.config).find(({ command }) => /^ssh .* -R /.test(command));
  const { pid } = await until('the host is connected', () => !fleet.describeWaiting() && find());
  return { child: { kill: (signal) => process.kill(pid, signal) } };
}

async function cutTunnel() {
  (await tunnel()).child.kill('SIGKILL');
  await until('the cut is noticed', () => fleet.describeWaiting());
}

async function end(command, signal) {
  command.child.kill(signal);
  await command.finished;
}

async function replaceWorker(index, signal) {
  assert.equal(workers[index].child.exitCode, null, `A worker ended by itself:\n${workers[index].stderr}`);
  await end(workers[index], signal);
  workers[index] = newWorker();
}

async function freeze({ child }) {
  child.kill('SIGSTOP');
  await pause(ACK_WAIT_MS + random.below(500));
  child.kill('SIGCONT');
}

/** The second user first launches, if there is nothing of theirs to act on. */
async function asLauncher(act) {
  if ((await runsOf('second')).length === 0) await succeeds(runAsSecond('--detach'));
  await actAs('second', act);
}

const FAULTS = {
  'kill -9 of a worker': () => replaceWorker(random.below(2), 'SIGKILL'),
  'kill -9 of all workers': () => Promise.all([replaceWorker(0, 'SIGKILL'), replaceWorker(1, 'SIGKILL'), cutTunnel()]),
  'a worker drained and replaced': () => replaceWorker(random.below(2), 'SIGTERM'),
  'a worker frozen past its lease': () => freeze(anyOf(workers)),
  'a tunnel cut': cutTunnel,
  'a tunnel stalled': async () => freeze(await tunnel()),
  'the second user launches': () => succeeds(runAsSecond('--detach', '--timeout', anyOf(['600', '7200']))),
  'the second user cancels': () => asLauncher((id) => cancelRun(id, cluster)),
  'the second user deletes': () => asLauncher((id) => deleteRun(id, true, cluster)),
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
    const connection = await connect({ servers: `${LOOPBACK}:${nats.port}`, user: 'protosift', pass: password });
    connection.publish(`protosift.tasks.${(await ownRun()).id}`, 'damaged');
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
const totals = { faults: 0, runs: 0, records: 0, remoteCalls: 0 };
const isUnfinished = ({ state, done, plan }) => state === 'active' && done.tasks < plan.tasks;

/** A command that is starting needs its servers to be up. */
const isLaunched = () => coordinator.stderr.includes('to compute') || coordinator.child.exitCode !== null;

const allowCalls = () => rig.control({ allowed: rig.calls().length + CALLS_AT_A_TIME, sleepMs: { 2: 10, 3: 10 } });

async function strikeWhileItRuns() {
  for (let faults = 0; faults < FAULTS_PER_RUN && totals.faults < wantedFaults; faults++) {
    await until('the coordinator has joined the run', isLaunched, 300_000);
    const before = await ownRun();
    if (!rollBack || faults % 5 === 0) rollBack = rig.snapshotRedis();
    allowCalls();
    await pause(random.below(100));
    if (!isUnfinished(await ownRun())) return;
    const name = anyOf(Object.keys(FAULTS), faultOrder);
    console.log(`fault ${++totals.faults}: ${name}, at task ${before.done.tasks} of ${before.plan.tasks}`);
    await FAULTS[name]();
    struck[name]++;
    // Half of the faults land on a cluster that has not yet recovered from the last one.
    if (random.below(2) === 0) continue;
    const after = await ownRun();
    await ownRun(`work goes on after ${name}`, (now) => {
      allowCalls();
      return !isUnfinished(now) || now.done.tasks > after.done.tasks;
    });
  }
}

async function soakOneRun({ study, rows }, { outcome }) {
  writeStudy(rig.at('.'), study, rows);
  writeFileSync(rig.at('twin.yaml'), readFileSync(rig.at('study.yaml'), 'utf8').replace('name: small', 'name: twin'));
  // Both this user and the host's write to it.
  writeFileSync(`${hosts.controls}/calls.log`, '');
  chmodSync(`${hosts.controls}/calls.log`, 0o666);
  allowCalls();
  await fleet.add(host);
  workers.splice(0, 2, newWorker(), newWorker());
  [coordinator, rollBack] = [newCoordinator(), undefined];
  await strikeWhileItRuns();
  rig.control({});
  await succeeds(coordinator.finished);
  assert.deepEqual(await rig.outcome(), outcome);
  // This also mends a Redis that was rolled back when the first user's folder was already whole.
  await succeeds(runAsSecond());
  assert.deepEqual(await rig.outcome('second'), outcome);

  totals.runs++;
  totals.records += Object.keys(outcome.records).length;
  totals.remoteCalls += rig.calls().filter(({ home }) => home === hosts.home('remote')).length;
  // With no worker awake, no late commit can hand a result to the next run.
  await Promise.all([fleet.close(), ...workers.map((worker) => end(worker, 'SIGKILL'))]);
  await actAs('second', (id) => deleteRun(id, true, cluster));
  assert.deepEqual(await rig.recordsInRedis(), outcome.records);
  await actAs('first', (id) => deleteRun(id, true, cluster));
  assert.deepEqual(await rig.recordsInRedis(), {});
  rmSync(rig.at('out'), { recursive: true });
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
  await fleet.close();
  await Promise.allSettled([rig.close(), queue.close(), nats.stop(), redis.stop()]);
  await hosts.close();
  process.exit();
}
