import type { Command } from 'commander';

/** In the order of `--help`. Each imports what it needs inside its action, so that start-up stays quick. */
export const commands: ((program: Command) => void)[] = [];
