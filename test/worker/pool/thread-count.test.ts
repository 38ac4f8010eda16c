import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { writeAtomically } from '../../../shared/write-atomically.ts';
import { cpuQuota } from '../../../worker/pool/thread-count.ts';
import { scratchFolder } from '../../support/cli.ts';

it.each([
  ['no control groups', {}, Infinity],
  ['no quota', { 'proc/self/cgroup': '0::/', 'sys/fs/cgroup/cpu.max': 'max 100000' }, Infinity],
  ['a container', { 'proc/self/cgroup': '0::/', 'sys/fs/cgroup/cpu.max': '150000 100000' }, 1.5],
  [
    'a tighter group above its own',
    {
      'proc/self/cgroup': '0::/a/b',
      'sys/fs/cgroup/a/cpu.max': '200000 100000',
      'sys/fs/cgroup/a/b/cpu.max': '400000 100000',
    },
    2,
  ],
  [
    'version 1',
    {
      'proc/self/cgroup': '5:cpuset:/x\n3:cpu,cpuacct:/job',
      'sys/fs/cgroup/cpu/cpu.cfs_quota_us': '-1',
      'sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000',
      'sys/fs/cgroup/cpu/job/cpu.cfs_quota_us': '300000',
      'sys/fs/cgroup/cpu/job/cpu.cfs_period_us': '100000',
    },
    3,
  ],
])('reads the CPU quota with %s', (_, files, cpus) => {
  const root = scratchFolder();
  onTestFinished(root.remove);
  for (const [path, text] of Object.entries(files)) writeAtomically(join(root.path, path), `${text}\n`);
  expect(cpuQuota(root.path)).toBe(cpus);
});
