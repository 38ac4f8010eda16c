import type { Command } from 'commander';
import { addDatasetsCommand } from './datasets.ts';
import { addFoldsCommand } from './folds.ts';
import { addMethodsCommand } from './methods.ts';
import { addSelectCommand } from './select.ts';

/** In the order of `--help`. Each imports what it needs inside its action, so that start-up stays quick. */
export const commands: ((program: Command) => void)[] = [
  addSelectCommand,
  addMethodsCommand,
  addDatasetsCommand,
  addFoldsCommand,
];
