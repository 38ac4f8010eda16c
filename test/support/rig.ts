import { chmodSync, copyFileSync, cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { readLayout, readRunFolder } from '../../coordinator/results/run-folder.ts';
import { silentLog } from '../../shared/log.ts';
import { keys } from '../../shared/store/redis-keys.ts';
import { RedisStore } from '../../shared/store/redis-store.ts';
import { scratchFolder, startCli } from './cli.ts';
import { scoresIn, writeStudy } from './studies.ts';
import { until } from './until.ts';

export const faultySelector = (every) => ({ plugin: './faulty.mjs', every, label: `faulty-${every}` });

/** Twelve results of the plug-in, in about as many tasks. Nested tuning calls it six times for each. */
export const FAULTY_STUDY = { selectors: [faultySelector(2), faultySelector(3), 'enn'] };
export const FAULTY_CALLS = 72;

/** With no plug-in, so that it runs in a worker's own threads. */
export const BUILT_IN_STUDY = {
  selectors: ['none', 'enn', 'drop3', { method: 'random', keep: 0.3 }],
  classifiers: ['knn', 'svm', 'random-forest'],
  folds: 5,
};

/** Every record of a run, less what it cost and where. */
export async function recordsIn(store, layout) {
  const groups = layout.addresses().map((address) => layout.groupOf(address));
  const entries = (await store.read(groups)).flatMap((records, at) =>
    [...records].map(([field, text]) => [`${groups[at]} ${field}`, { ...JSON.parse(text), ms: 0, host: '' }]),
  );
  return Object.fromEntries(entries);
}

/** A zombie has ended, and only waits for a parent to notice. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** A scratch folder with a study and the faulty plug-in, and the real processes that work there, on `servers` if given. */
export class Rig {
  #folder = scratchFolder();
  #started = [];

  /** `env` is for every command. Its FAULTY_FOLDER, if any, holds the plug-in's controls and calls. */
  static async open({ study = FAULTY_STUDY, rows, servers, env } = {}) {
    const rig = Object.assign(new Rig(), { servers, env });
    copyFileSync(join(import.meta.dirname, '../cluster/fixtures/faulty.mjs'), rig.at('faulty.mjs'));
    writeStudy(rig.at('.'), study, rows);
    rig.control({});
    if (servers) {
      rig.store = await RedisStore.connect({ url: servers.redis.url, patience: 'reconnect' }, silentLog);
      rig.redis = new Redis(servers.redis.url, { maxRetriesPerRequest: null, retryStrategy: () => 100 });
      rig.redis.on('error', () => {});
    }
    return rig;
  }

  at(path) {
    return join(this.#folder.path, path);
  }

  #controlFile(name) {
    return join(this.env?.FAULTY_FOLDER ?? this.at('.'), name);
  }

  /** `allowed`: later calls wait. `fault` strikes the call `victim`. `sleepMs` goes by the selector's `every`. */
  control(controls) {
    const draft = this.#controlFile('controls.draft');
    writeFileSync(draft, JSON.stringify(controls));
    // The plug-in may run as another user.
    chmodSync(draft, 0o666);
    renameSync(draft, this.#controlFile('controls.json'));
  }

  /** The plug-in's calls that have begun. */
  calls() {
    const text = existsSync(this.#controlFile('calls.log')) ? readFileSync(this.#controlFile('calls.log'), 'utf8') : '';
    return text.split('\n').slice(0, -1).map(JSON.parse);
  }

  /** A flag in `args` overrides the servers' own. */
  start([command, ...args], options) {
    const settings = { cwd: this.at('.'), ...options, env: { ...this.env, ...options?.env } };
    this.#started.push(startCli([command, ...(this.servers?.flags ?? []), ...args], settings));
    return this.#started.at(-1);
  }

  run(...flags) {
    return this.start(['run', 'study.yaml', '--out', 'out', ...flags]);
  }

  worker(flags = [], options = {}) {
    return this.start(['worker', '--plugin', './faulty.mjs', '--threads', '1', ...flags], options);
  }

  /** The run's record in Redis, once `check` holds for it. */
  record(what = 'the run is launched', check = () => true) {
    return until(what, async () => (await this.store.runs('all')).find(check));
  }

  async losses({ plan }) {
    return (await this.redis.hvals(keys.plan(plan.id).losses)).reduce((sum, losses) => sum + Number(losses), 0);
  }

  /** Copies Redis's files, and gives a function that kills it and starts it from that copy. */
  snapshotRedis() {
    const { redis } = this.servers;
    const copyOver = (from, to) => {
      rmSync(to, { recursive: true, force: true });
      cpSync(from, to, { recursive: true });
    };
    copyOver(redis.folder, this.at('snapshot'));
    return () => redis.restart(() => copyOver(this.at('snapshot'), redis.folder));
  }

  /** What a run left in its output folder: all that must not depend on how it went. */
  async outcome(out = 'out') {
    const { layout, journal } = readRunFolder(this.at(out), silentLog);
    const records = await recordsIn(journal, layout);
    journal.close();
    return { scores: scoresIn(this.at(out)), records };
  }

  recordsInRedis() {
    return recordsIn(this.store, readLayout(this.at('out')));
  }

  /** It fails if a process that ran the plug-in outlives the one that started it. */
  async close() {
    for (const { child } of this.#started) child.kill('SIGKILL');
    const children = [...new Set(this.calls().map(({ pid }) => pid))];
    this.store?.close();
    this.redis?.disconnect();
    try {
      await until('no child process is left', () => !children.some(isAlive));
    } finally {
      this.#folder.remove();
    }
  }
}

/** The outcome of a local run that nothing disturbs, with its calls of the plug-in. */
export async function undisturbed(settings) {
  const rig = await Rig.open(settings);
  try {
    const { status, stderr } = await rig.run('--threads', '1').finished;
    if (status !== 0) throw new Error(stderr);
    return { outcome: await rig.outcome(), calls: rig.calls() };
  } finally {
    await rig.close();
  }
}
