import { type Command, Option } from 'commander';
import { JOBS } from '../api/options/limits.ts';
import { collect, wholeNumber } from './options.ts';

export function addWorkerSourceOptions(command: Command): Command {
  return command
    .option('--ssh <hosts>', 'start a worker on each of node1,me@node2:2222,... or of the hosts in @FILE', collect)
    .option('--ssh-config <file>', 'the configuration for ssh, as its option -F')
    .option(
      '--slurm <jobs>',
      'keep this many Slurm jobs in the queue, each with a worker',
      wholeNumber(JOBS.min, JOBS.max),
    )
    .option('--sbatch <options>', "options for the jobs, as in '--partition=short --time=2:00:00'")
    .option('--remote-python <path>', 'the interpreter for Python plug-ins there (default on a host: python3)');
}

export function listenOption(): Option {
  return new Option('--listen <address>', 'where the servers listen; beyond loopback they use TLS (default: loopback)');
}
