import type { Command } from 'commander';
import { addAdviseCommand } from './advise.ts';
import { addCancelCommand } from './cancel.ts';
import { addCheckPluginCommand } from './check-plugin.ts';
import { addClusterCommand } from './cluster.ts';
import { addCollectCommand } from './collect.ts';
import { addCompareCommand } from './compare.ts';
import { addDatasetsCommand } from './datasets.ts';
import { addDeleteCommand } from './delete.ts';
import { addExportCommand } from './export.ts';
import { addFoldsCommand } from './folds.ts';
import { addInitCommand } from './init.ts';
import { addMetaSetCommand } from './meta-set.ts';
import { addMethodsCommand } from './methods.ts';
import { addReplayCommand } from './replay.ts';
import { addReportCommand } from './report.ts';
import { addRetryCommand } from './retry.ts';
import { addRunCommand } from './run.ts';
import { addSelectCommand } from './select.ts';
import { addServeCommand } from './serve.ts';
import { addShrinkCommand } from './shrink.ts';
import { addStatusCommand } from './status.ts';
import { addStudiesCommand } from './studies.ts';
import { addSuspectsCommand } from './suspects.ts';
import { addVerifyCommand } from './verify.ts';
import { addWorkerCommand } from './worker.ts';

/** In the order of `--help`. Each imports what it needs inside its action, so that start-up stays quick. */
export const commands: ((program: Command) => void)[] = [
  addRunCommand,
  addInitCommand,
  addReportCommand,
  addExportCommand,
  addVerifyCommand,
  addCompareCommand,
  addSelectCommand,
  addShrinkCommand,
  addSuspectsCommand,
  addAdviseCommand,
  addMetaSetCommand,
  addStudiesCommand,
  addMethodsCommand,
  addDatasetsCommand,
  addFoldsCommand,
  addCheckPluginCommand,
  addClusterCommand,
  addWorkerCommand,
  addServeCommand,
  addStatusCommand,
  addCollectCommand,
  addRetryCommand,
  addReplayCommand,
  addCancelCommand,
  addDeleteCommand,
];
