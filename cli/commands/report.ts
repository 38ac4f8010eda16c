import { join } from 'node:path';
import type { Command } from 'commander';
import type { View } from '../../coordinator/analysis/view.ts';
import { ANALYSIS_SETTINGS } from '../../shared/study/analysis-settings.ts';
import { withAnalysisOptions } from '../analysis-options.ts';
import { collect } from '../options.ts';

async function report(folder: string, flags: View & { out?: string }): Promise<void> {
  const { reportOnRun } = await import('../../api/outputs/report.ts');
  const { text, outDir, complete } = await reportOnRun(folder, flags, { info: console.error, warn: console.error });
  process.stdout.write(text);
  console.error(`Wrote ${join(outDir, 'report.html')}, with its tables and figures beside it.`);
  if (!complete) process.exitCode = 1;
}

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description("write a run's outputs again: unfinished, in part, or with other analysis settings")
    .argument('<run>', "the run's output folder")
    .option('--out <dir>', "where to write (default: the run's folder; for a subset, its folder subset/)");
  withAnalysisOptions(command, ANALYSIS_SETTINGS).optionsGroup(
    'Subsets (names separated by commas; * stands for any text):',
  );
  for (const kind of ['datasets', 'selectors', 'classifiers'])
    command.option(`--${kind} <names>`, `only these ${kind}`, collect);
  command.action(report);
}
