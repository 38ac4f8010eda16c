import type { Command } from 'commander';
import { addDatasetsCommand } from './datasets.ts';
import { addFoldsCommand } from './folds.ts';
import { addSelectCommand } from './select.ts';

/** In the order of `--help`. Each imports what it needs inside its action, so that start-up stays quick. */
export const commands: ((program: Command) => void)[] = [addSelectCommand, addDatasetsCommand, addFoldsCommand];
