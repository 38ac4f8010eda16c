import { z } from 'zod';
import { InputError } from '../../shared/errors.ts';
import { JOBS, THREADS } from './limits.ts';
import type { ServerOptions } from './server-options.ts';

/** Workers that protosift starts itself. */
export interface FleetOptions {
  /** Hosts as ssh names them. An entry may hold several between commas, or be `@FILE`. */
  ssh?: string | string[];
  sshConfig?: string;
  /** How many Slurm jobs are kept in the queue, each with one worker. */
  slurm?: number;
  /** Options for sbatch, as they would be typed. */
  sbatch?: string;
  /** For each worker. */
  threads?: number;
  /** The interpreter for Python plug-ins there. */
  remotePython?: string;
  /** An address of this machine for the servers, which then use TLS. The default is loopback. */
  listen?: string;
}

export const fleetOptionShape = {
  ssh: z.union([z.string(), z.array(z.string())]),
  slurm: z.int().min(JOBS.min).max(JOBS.max),
  threads: z.int().min(THREADS.min).max(THREADS.max),
  ...{ sshConfig: z.string(), sbatch: z.string(), remotePython: z.string(), listen: z.string() },
};

export function startsFleet({ ssh, slurm }: FleetOptions): boolean {
  return ssh !== undefined || slurm !== undefined;
}

/** A run either starts its own cluster or does not; an option for the other case would be passed over. */
export function checkFleetOptions(options: FleetOptions & ServerOptions & { local?: boolean; detach?: boolean }): void {
  const given = (...names: (keyof typeof options)[]) => names.find((name) => options[name]);
  if (options.sbatch !== undefined && !options.slurm)
    throw new InputError('`sbatch` needs `slurm`, the number of jobs');
  if (!startsFleet(options)) {
    const idle = given('sshConfig', 'remotePython', 'listen');
    if (idle) throw new InputError(`\`${idle}\` needs \`ssh\` or \`slurm\``);
    return;
  }
  const rival = given('local', 'detach', 'nats', 'redis', 'tlsCa', 'tlsCert');
  if (!rival) return;
  throw new InputError(
    `\`ssh\` and \`slurm\` start a cluster that ends with the run, which does not go with \`${rival}\`. ` +
      'For one that stays, use "protosift cluster up".',
  );
}
