import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
}

/** The folder of a control group and those above it, any of which may hold a limit. */
function lineOf(mount: string, group = '/'): string[] {
  const names = group.split('/').filter(Boolean);
  return [mount, ...names.map((_, depth) => join(mount, ...names.slice(0, depth + 1)))];
}

/** The CPUs that Linux's control groups allow, which Node 20 does not ask about. Infinity where there is no quota. */
export function cpuQuota(root = '/'): number {
  const groups = textOf(join(root, 'proc/self/cgroup'));
  const version2 = lineOf(join(root, 'sys/fs/cgroup'), /^0::(.*)$/m.exec(groups)?.[1]).map((folder) =>
    textOf(join(folder, 'cpu.max')).split(' '),
  );
  const version1 = lineOf(join(root, 'sys/fs/cgroup/cpu'), /[:,]cpu(?:,\w+)*:(.*)$/m.exec(groups)?.[1]).map((folder) =>
    ['cpu.cfs_quota_us', 'cpu.cfs_period_us'].map((name) => textOf(join(folder, name))),
  );
  const shares = [...version2, ...version1].map(([quota, period]) => Number(quota) / Number(period));
  return Math.min(...shares.filter((share) => share > 0));
}

export function defaultThreadCount(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}
