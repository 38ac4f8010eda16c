#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError, OperationError } from '../../shared/errors.ts';
import { packageVersion } from '../../shared/package-files.ts';
import { withoutCredentials } from '../../shared/servers.ts';
import { learnFlags, withFlagNames } from '../flag-names.ts';
import { withoutTypedSecrets } from '../stray-addresses.ts';
import { commands } from './index.ts';

const EXIT_FAILED = 1;
const EXIT_BAD_INPUT = 2;
const LINGER_MS = 1_000;

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  // A system call's own message, such as "no space left on device", says all that a user can act on.
  const isSystemError = error instanceof Error && 'syscall' in error;
  const isExplained = error instanceof InputError || error instanceof OperationError || isSystemError;
  const text = isExplained
    ? `protosift: ${withFlagNames(error.message)}`
    : String(error instanceof Error ? error.stack : error);
  console.error(withoutCredentials(text));
  return error instanceof InputError ? EXIT_BAD_INPUT : EXIT_FAILED;
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const program = new Command('protosift')
  .description('Instance-selection experiments, on a laptop or a cluster.')
  .version(packageVersion())
  .configureOutput({ outputError: (text, write) => write(withoutTypedSecrets(text, process.argv)) })
  .exitOverride();
for (const addCommand of commands) addCommand(program);
// Stored failures and stalled runs advise on the flags of `run`, whichever command shows them.
program.hook('preAction', (_, running) =>
  learnFlags([running, ...program.commands.filter((command) => command.name() === 'run')]),
);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitStatusOf(error);
  // The NATS client leaves its socket open when a connection times out.
  if (error instanceof OperationError) setTimeout(() => process.exit(), LINGER_MS).unref();
}
