import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { packageFile } from '../../shared/package-files.ts';
import { listenersOf } from '../support/processes.ts';
import { startSlurm } from '../support/slurm.ts';
import { USER } from '../support/ssh-hosts.ts';
import { until } from '../support/until.ts';
import { openRig, PLUGIN_STUDY, useHosts } from './setting.ts';

const LIMIT_MS = 240_000;
const shared = useHosts((hosts) => hosts.add('login'));
let slurm;
beforeAll(async () => {
  slurm = await startSlurm();
});
afterAll(() => slurm?.stop());

/** Its `submit` runs the study as a user without root. */
async function openSlurmRig(settings) {
  const { hosts } = shared;
  const rig = await openRig(hosts, { ...settings, env: slurm.env });
  const local = await rig.local();
  execFileSync('chown', ['-R', `${USER.uid}`, rig.at('.'), rig.env.TMPDIR]);
  const PATH = `${hosts.at('hosts/login/bin')}:${rig.env.PATH}`;
  const user = { ...USER, env: { HOME: hosts.home('login'), PATH } };
  const cache = `${user.env.HOME}/.cache/protosift/workers`;
  const jobFolders = () => readdirSync(cache).filter((name) => name.startsWith('protosift-'));
  const nothingIsLeft = async () => {
    await until('no job is left', () => slurm.jobs().length + jobFolders().length === 0);
    await rig.nothingIsLeft();
  };
  const submit = (flags, options) =>
    rig.start(['run', 'study.yaml', '--out', 'out', '--ack-wait', '5', '--slurm', ...flags], { ...user, ...options });
  const finishes = async (run) => {
    rig.control({});
    const { status, stderr } = await run.finished;
    expect(status, stderr).toBe(0);
    expect(await rig.outcome()).toEqual(local);
    await nothingIsLeft();
  };
  return { rig, user, cache, jobFolders, submit, finishes, nothingIsLeft };
}

it('gives the local bytes on nodes without Node.js, shows why jobs wait, and keeps its secrets', async () => {
  const { rig, cache, jobFolders, submit, finishes } = await openSlurmRig({ study: PLUGIN_STUDY });
  const node = rig.at('login-node');
  copyFileSync(process.execPath, node);
  const held = rig.holdAfter(0, 2);
  const run = submit(['2', '--sbatch', '--hold -c 1'], { through: ['sh', '-c', `exec ${node} "$@"`] });
  await until('it says why', () => run.stderr.includes('2 job(s) pending (JobHeldUser)'));
  chmodSync(node, 0o644);
  slurm.command('scontrol', 'release', slurm.jobs().join());
  await held;
  expect(rig.calls().map(({ uid }) => uid)).toEqual([USER.uid, USER.uid]);
  expect(run.stderr.match(/is ready with 1 thread/g)).toHaveLength(2);

  const processes = rig.processes();
  expect(processes.filter(({ command }) => command.startsWith(`${cache}/node-`) && /agent/.test(command))).toHaveLength(
    2,
  );
  expect(new Set(listenersOf(processes).map((address) => address.split(':')[0]))).toEqual(new Set(['127.0.0.1']));
  const folder = `${cache}/${jobFolders()[0]}`;
  expect([folder, `${folder}/access.json`].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  const shown = [run.stderr, slurm.command('scontrol', 'show', 'job'), ...processes.map(({ command }) => command)];
  shown.push(...slurm.jobs().map((id) => readFileSync(`${folder}/${id}.log`, 'utf8')));
  // Every password and key has this form.
  expect(shown.filter((text) => /[\da-f]{48}/.test(text))).toEqual([]);
  await finishes(run);
});

it('replaces a job that is cancelled from outside, and one that reaches its wall time', async () => {
  const { rig, submit, finishes } = await openSlurmRig();
  const held = rig.holdAfter(1);
  // Slurm may signal a minute early, which with less time would hit a job as it starts.
  const run = submit(['1', '--threads', '1', '--sbatch', '--time=2']);
  await held;
  slurm.command('scancel', ...slurm.jobs());
  await until('a third job is ready', () => run.stderr.match(/is ready with/g).length === 3, LIMIT_MS);
  expect(run.stderr).not.toMatch(/failed|start one with/);
  await finishes(run);
});

it('cancels its jobs on Ctrl-C and kill -9, and the same command resumes', async () => {
  const { rig, submit, finishes, nothingIsLeft } = await openSlurmRig();
  for (const signal of ['SIGINT', 'SIGKILL']) {
    const held = rig.holdAfter(rig.calls().length + 1);
    const run = submit(['2', '--sbatch', '--exclusive', '--threads', '1']);
    await held;
    expect(slurm.jobs('--states=PENDING')).toHaveLength(1);
    run.child.kill(signal);
    await nothingIsLeft();
  }
  rig.control({});
  await finishes(submit(['1']));
});

it('names a wrong partition, and shows the log of jobs that die at once', async () => {
  const { rig, submit, nothingIsLeft } = await openSlurmRig();
  expect(await submit(['2', '--sbatch', '--partition=nowhere']).finished).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /no worker is left. slurm: .*"sinfo" lists the partitions; name one in --sbatch.*nowhere/s,
    ),
  });
  const { status, stderr } = await submit(['1', '--sbatch', '--export=ALL,HOME=/nonexistent']).finished;
  expect(stderr).toMatch(/jobs keep failing.*Its log:\s+this node does not see \/nonexistent/s);
  expect([status, stderr.match(/^submitted/gm).length, rig.calls()]).toEqual([1, 3, []]);
  await nothingIsLeft();
});

it('can be launched from a job', async () => {
  const { rig, user, finishes } = await openSlurmRig();
  const command = `${process.execPath} ${packageFile('dist/cli.js')} run study.yaml --out out --slurm 1`;
  const sbatch = [
    'sh',
    '-c',
    `sbatch --wait --cpus-per-task=2 --wrap '${command}'; s=$?; cat slurm-*.out >&2; exit $s`,
  ];
  const run = rig.start(['run'], { ...user, through: sbatch });
  await finishes(run);
  expect(run.stderr).toContain('is ready with 1 thread(s)');
});
