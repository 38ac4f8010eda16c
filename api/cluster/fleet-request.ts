import { resolve } from 'node:path';
import type { WorkerRequest } from '../../coordinator/fleet/fleet.ts';
import { checkSshConfig, parseHosts } from '../../coordinator/fleet/ssh.ts';
import { InputError } from '../../shared/errors.ts';
import { pluginEnvironment } from '../../shared/plugins/processes.ts';
import type { FleetOptions } from '../options/fleet-options.ts';

/** With nothing left that depends on the working folder, since another process may carry it out. */
export function workerRequestOf(options: FleetOptions & { python?: string }): WorkerRequest {
  const { ssh, sshConfig, slurm, sbatch, threads, remotePython, python = process.env.PROTOSIFT_PYTHON } = options;
  if (process.platform === 'win32') throw new InputError('starting workers needs Linux or macOS; on Windows, use WSL');
  checkSshConfig(sshConfig);
  const jobPython = remotePython ?? python;
  return {
    hosts: ssh === undefined ? [] : parseHosts([ssh].flat()),
    sshConfig: sshConfig && resolve(sshConfig),
    jobs: slurm,
    sbatch,
    threads,
    hostPython: remotePython,
    // Jobs see this machine's files.
    jobPython: jobPython?.includes('/') ? resolve(jobPython) : jobPython,
    env: pluginEnvironment(),
  };
}
