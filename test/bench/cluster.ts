// Usage: npm run bench:cluster [-- PART... --small]. Run it on an idle Linux machine; --small only tries it out.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { prepareSweep } from '../../api/sweep/sweep.ts';
import { followRun } from '../../coordinator/dispatch/follow.ts';
import { planRun } from '../../coordinator/dispatch/planner.ts';
import { readLayout } from '../../coordinator/results/run-folder.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { unknownName } from '../../shared/errors.ts';
import { silentLog } from '../../shared/log.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { NatsQueue } from '../../shared/queue/nats-queue.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { pause } from '../../shared/waiting.ts';
import { referencePath } from '../support/reference.ts';
import { faultySelector, Rig } from '../support/rig.ts';
import { startServers } from '../support/servers.ts';
import { sampleCsv, scoresIn } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { median, printTable, timeCli } from './measure.ts';

const { values, positionals } = parseArgs({ options: { small: { type: 'boolean' } }, allowPositionals: true });
const sized = (full, small) => (values.small ? small : full);
const secondsSince = (start) => (performance.now() - start) / 1_000;

function cpuMs({ child: { pid } }) {
  const nanoseconds = (thread) => Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread) / 1e6, 0);
}

/** The wall seconds of `work`, and the CPU milliseconds of each process meanwhile. */
async function measured(processes, work) {
  const [before, start] = [processes.map(cpuMs), performance.now()];
  await work();
  return { seconds: secondsSince(start), cpu: processes.map((one, at) => cpuMs(one) - before[at]) };
}

async function onCluster(settings, use) {
  const servers = await startServers();
  const rig = await Rig.open({ ...settings, servers });
  const queue = await NatsQueue.connect({ url: servers.nats.url, patience: 'once' }, silentLog);
  try {
    return await use(rig, { store: rig.store, queue, log: silentLog });
  } finally {
    await Promise.all([queue.close(), rig.close()]);
    await servers.stop();
  }
}

async function startWorkers(rig, count, flags) {
  const workers = Array.from({ length: count }, () => rig.start(['worker', ...flags]));
  await until('the workers are ready', async () => (await rig.store.workers()).length === count);
  return workers;
}

/** Plans the rig's study with a task for each selection, which `run` would batch. */
async function launchUnbatched(rig) {
  const { layout, study } = await prepareSweep(rig.at('study.yaml'), { out: rig.at('out') }, silentLog);
  const { plan, tasks } = planRun(layout, await surveyRun(layout, rig.store), DEFAULT_PLAN_SETTINGS, 0);
  for (const [hash, bytes] of study.tables) await rig.store.putTable(hash, bytes);
  await rig.store.startPlan(layout.manifest, plan, tasks);
  return { id: layout.manifest.id, tasks: tasks.length };
}

async function complete(id, cluster) {
  const { done, plan } = await followRun(id, cluster, {});
  assert.deepEqual([done.results, done.failures], [plan.results, 0]);
}

async function yardstick() {
  const run = (out, ...flags) =>
    timeCli('run', referencePath('peers/yardstick.json'), '--out', out, ...sized([], ['--max-rows', '1000']), ...flags);
  const pairs = [];
  for (let pair = 0; pair < sized(3, 1); pair++) {
    await onCluster({}, async (rig) => {
      const embedded = run(rig.at('embedded'), '--local');
      const processes = [...(await startWorkers(rig, 1, [])), rig.servers.nats, rig.servers.redis];
      let cluster;
      const { cpu } = await measured(processes, () => {
        cluster = run(rig.at('cluster'), ...rig.servers.flags);
      });
      assert.equal(scoresIn(rig.at('cluster')), scoresIn(rig.at('embedded')));
      pairs.push({ embedded, cluster, othersSeconds: cpu.reduce((sum, ms) => sum + ms) / 1_000 });
    });
  }
  const [embedded, cluster] = ['embedded', 'cluster'].map((mode) =>
    median(pairs.length, (_, at) => ({ ...pairs[at], ...pairs[at][mode] })),
  );
  printTable('The yardstick, embedded and on a cluster whose one worker is already up (goal: at most 1.15)', [
    {
      'embedded, s': embedded.seconds,
      'cluster, s': cluster.seconds,
      ratio: cluster.seconds / embedded.seconds,
      'embedded, CPU s': embedded.cpuSeconds,
      'cluster, CPU s': cluster.cpuSeconds + cluster.othersSeconds,
    },
  ]);
}

/** The least that a real task can be: no selection, and naive Bayes on thirty rows. */
function empty() {
  const study = { selectors: ['none'], classifiers: ['naive-bayes'], folds: 10, repeats: sized(1_000, 250) };
  return onCluster({ study, rows: 30 }, async (rig, cluster) => {
    const workers = await startWorkers(rig, 2, ['--threads', '2']);
    const { id, tasks } = await launchUnbatched(rig);
    const { seconds, cpu } = await measured([rig.servers.nats, rig.servers.redis, ...workers], () =>
      complete(id, cluster),
    );
    const [nats, redis, ...inWorkers] = cpu.map((ms) => ms / tasks);
    printTable('Empty tasks through two workers of two threads (goal: 1,000 a second)', [
      {
        tasks: String(tasks),
        'a second': tasks / seconds,
        'NATS, CPU ms a task': nats,
        'Redis, CPU ms a task': redis,
        'workers, CPU ms a task': inWorkers[0] + inWorkers[1],
      },
    ]);
  });
}

function sleepOn(count) {
  const [sleepMs, tasksEach] = [500, sized(16, 4)];
  const study = { datasets: ['first.csv'], selectors: [faultySelector(2)], classifiers: ['naive-bayes'], folds: 2 };
  return onCluster({ study: { ...study, repeats: (count * tasksEach) / 2 } }, async (rig, cluster) => {
    // Each worker is held in its first task, so that the clock starts with all of them up.
    rig.control({ allowed: 0 });
    await startWorkers(rig, count, ['--threads', '1', '--plugin', './faulty.mjs']);
    const { id, tasks } = await launchUnbatched(rig);
    const finished = complete(id, cluster);
    await until('every worker has a task', () => rig.calls().length === count);
    const held = await measured([rig.servers.nats, rig.servers.redis], () => pause(2_000));
    const start = performance.now();
    rig.control({ sleepMs: { 2: sleepMs } });
    await finished;
    const seconds = secondsSince(start);
    return {
      workers: count,
      tasks,
      'wall, s': seconds,
      'efficiency, %': (100 * tasks * sleepMs) / 1_000 / count / seconds,
      'NATS between tasks, CPU ms a second': held.cpu[0] / held.seconds,
      'Redis between tasks, CPU ms a second': held.cpu[1] / held.seconds,
    };
  });
}

async function sleeping() {
  const rows = [];
  for (const count of [1, 4, 16]) rows.push(await sleepOn(count));
  printTable('Tasks that sleep 0.5 s, against their sleep alone (goal: 90%)', rows);
}

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Gives every fold the records of one of the folds that were really computed. They have the same class counts. */
async function fillWithCopies(store, layout, samples) {
  const random = randomStream({ seed: 1 }, 'data');
  for (const address of layout.addresses()) {
    const group = layout.groupOf(address);
    await store.write([...samples[random.below(samples.length)]].map(([field, text]) => ({ group, field, text })));
  }
}

function million() {
  const study = {
    datasets: upTo(sized(100, 10)).map((seed) => `${seed}.csv`),
    selectors: ['none', ...upTo(39).map((step) => ({ method: 'random', keep: step / 40 }))],
    classifiers: [
      { method: 'knn', k: upTo(20) },
      'naive-bayes',
      { method: 'random-forest', trees: [20, 40, 60, 80, 100] },
      { method: 'svm', C: [0.1, 1, 10, 100], gamma: [1, 3, 5, 7, 9] },
    ],
    tuning: 'best-of-grid',
    folds: 10,
    repeats: 5,
  };
  return onCluster({ study }, async (rig) => {
    for (const [seed, file] of study.datasets.entries()) writeFileSync(rig.at(file), sampleCsv(150, seed));
    const [worker] = await startWorkers(rig, 1, []);
    const start = performance.now();
    const run = rig.run();
    const { id, plan } = await rig.record('it computes', ({ running, done }) => running + done.tasks > 0);
    const startSeconds = secondsSince(start);
    const startCpuMs = cpuMs(run);
    await rig.record('some folds are computed', ({ done }) => done.results >= 2_000);
    const startKilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${run.child.pid}/status`, 'utf8'))[1]);
    for (const { child } of [run, worker]) child.kill('SIGKILL');

    const layout = readLayout(rig.at('out'));
    const stored = await rig.store.read(layout.addresses().map((address) => layout.groupOf(address)));
    const samples = stored.filter(({ size }) => size === layout.steps.length);
    const filling = await measured([rig.servers.redis], () => fillWithCopies(rig.store, layout, samples));
    const redisBytes = Number(/used_memory:(\d+)/.exec(await rig.redis.info('memory'))[1]);
    const collect = timeCli('collect', id, '--out', rig.at('collected'), ...rig.servers.flags);
    printTable('A large study (goals for a million results: computing in 5 s, aggregated in 30 s, under 1 GB)', [
      {
        results: String(plan.results),
        'first task, s': startSeconds,
        'until then, CPU s': startCpuMs / 1_000,
        'launch, MB': startKilobytes / 1_024,
        'collect and report, s': collect.seconds,
        'its CPU s': collect.cpuSeconds,
        'its MB': collect.megabytes,
        'Redis, MB': redisBytes / 2 ** 20,
        'Redis, CPU ms a result': filling.cpu[0] / plan.results,
      },
    ]);
    console.log(`\nThe results that were aggregated are copies of ${samples.length} folds that were computed.`);
  });
}

const PARTS = { yardstick, empty, sleeping, million };
const unknown = positionals.find((name) => !(name in PARTS));
if (unknown) throw new Error(unknownName('part', unknown, Object.keys(PARTS)));
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[name]();
