#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { InputError, OperationError } from '../shared/errors.ts';
import { packageVersion } from '../shared/package-files.ts';
import { commands } from './commands/index.ts';

const EXIT_FAILED = 1;
const EXIT_BAD_INPUT = 2;

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  const isExplained = error instanceof InputError || error instanceof OperationError;
  console.error(isExplained ? `protosift: ${error.message}` : error);
  return error instanceof InputError ? EXIT_BAD_INPUT : EXIT_FAILED;
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const program = new Command('protosift')
  .description('Instance-selection experiments, on a laptop or a cluster.')
  .version(packageVersion())
  .exitOverride();
for (const addCommand of commands) addCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
