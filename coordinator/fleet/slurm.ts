import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { text } from 'node:stream/consumers';
import { OperationError } from '../../shared/errors.ts';
import { lastLines, NOT_FOUND, startProgram } from './processes.ts';
import { GRACE_SECONDS, LOOPBACK } from './protocol.ts';
import { isLoopback } from './servers.ts';

const NODES_TRIED = 8;
const REMEDIES: [output: RegExp, remedy: string][] = [
  [/partition/i, '"sinfo" lists the partitions; name one in `sbatch`'],
  [/contact slurm|configuration source|config/i, 'see that "sinfo" works on this machine'],
  [/^/, 'check the options in `sbatch`'],
];

export interface Job {
  /** `ARRAY_INDEX` */
  id: string;
  state: string;
  reason: string;
}

export interface Submission {
  jobs: number;
  threads?: number;
  /** The user's options, as they would type them. */
  sbatch?: string;
  logFolder: string;
  script: string;
}

/** The address from which this machine would send to `node`. Nothing is sent. */
async function addressTowards(node: string): Promise<string | undefined> {
  const socket = createSocket(isIPv6(node) ? 'udp6' : 'udp4');
  socket.connect(1, node);
  const [outcome] = await Promise.allSettled([once(socket, 'connect')]);
  const address = outcome.status === 'fulfilled' ? socket.address().address : undefined;
  socket.close();
  return address;
}

/** Slurm's commands, for the user's jobs of one name. */
export class Slurm {
  readonly #name: string;
  readonly env: NodeJS.ProcessEnv;
  readonly cancelCommand: string[];

  constructor(name: string, env: NodeJS.ProcessEnv) {
    this.#name = name;
    // A launcher that is a job must not hand its own allocation on, and a user's filters must not hide a job.
    const isInherited = (variable: string): boolean => !/^(SLURM_(?!CONF|CLUSTERS)|S(QUEUE|CANCEL)_)/.test(variable);
    this.env = Object.fromEntries(Object.entries(env).filter(([variable]) => isInherited(variable)));
    this.cancelCommand = ['scancel', ...this.#own()];
  }

  /** This machine's address on the nodes' network: loopback if it is the only node. */
  async ownAddress(): Promise<string> {
    const nodes = new Set((await this.#run(['sinfo', '--noheader', '--Node', '--format=%o'])).split(/\s+/));
    nodes.delete('');
    const found = await Promise.all([...nodes].slice(0, NODES_TRIED).map(addressTowards));
    if (found.every((address) => address && isLoopback(address))) return LOOPBACK;
    const address = found.find((candidate) => candidate && !isLoopback(candidate));
    if (address) return address;
    throw new OperationError('cannot tell by which address its nodes reach this machine; name it with `listen`');
  }

  /** Gives the ids. The user's options come after those that they may override. */
  async submit({ jobs, threads, sbatch = '', logFolder, script }: Submission): Promise<string[]> {
    const directives = [
      `--signal=B:TERM@${GRACE_SECONDS + 10}`,
      ...(threads ? [`--cpus-per-task=${threads}`] : []),
      sbatch.replace(/\s+/g, ' '),
    ];
    const fixed = [`--job-name=${this.#name}`, `--array=1-${jobs}`, '--output=%A_%a.log', '--error=%A_%a.log'];
    const input = ['#!/bin/sh', ...directives.map((directive) => `#SBATCH ${directive}`), script].join('\n');
    const output = await this.#run(['sbatch', '--parsable', `--chdir=${logFolder}`, ...fixed], input);
    const array = /^\d+/m.exec(output)?.[0];
    if (!array) throw new OperationError('sbatch submitted no job; check the options in `sbatch`');
    return Array.from({ length: jobs }, (_, index) => `${array}_${index + 1}`);
  }

  /** Those that have not ended. */
  async jobs(): Promise<Job[]> {
    const output = await this.#run(['squeue', '--noheader', '--array', '--format=%i %T %r', ...this.#own()]);
    return [...output.matchAll(/^(\S+) (\S+) (.*)$/gm)].map(([, id, state, reason]) => ({ id, state, reason }));
  }

  async cancel(...filters: string[]): Promise<void> {
    await this.#run([...this.cancelCommand, ...filters]);
  }

  #own(): string[] {
    return [`--name=${this.#name}`, `--user=${process.getuid?.()}`];
  }

  async #run(command: string[], input = ''): Promise<string> {
    const program = startProgram(command, { env: this.env });
    program.child.stdin.end(input);
    const [output, status] = await Promise.all([text(program.child.stdout), program.status]);
    if (status === 0) return output;
    if (status === NOT_FOUND) throw new OperationError(`there is no ${command[0]} on PATH; run this on a login node`);
    const remedy = REMEDIES.find(([pattern]) => pattern.test(program.errors))?.[1];
    throw new OperationError(`${command[0]} failed; ${remedy}\n  ${lastLines(program.errors)}`);
  }
}
