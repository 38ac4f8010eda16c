import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { refuseRunFolder } from '../../api/output-files.ts';
import type { View } from '../../coordinator/analysis/view.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import { METRICS } from '../../shared/study/manifest.ts';
import { withAnalysisOptions } from '../analysis-options.ts';
import { collect } from '../options.ts';

async function report(folder: string, { out, ...view }: View & { out?: string }): Promise<void> {
  const [{ readRunFolder }, { storedResults }, { surveyRun }, { isSubset, viewOf }, { writeOutputs }] =
    await Promise.all([
      import('../../coordinator/results/run-folder.ts'),
      import('../../coordinator/results/stored-results.ts'),
      import('../../coordinator/results/survey.ts'),
      import('../../coordinator/analysis/view.ts'),
      import('../../coordinator/report/outputs.ts'),
    ]);
  const { layout, journal } = readRunFolder(folder, { info: console.error, warn: console.error });
  const results = viewOf(storedResults(layout, journal), view);
  const outDir = out ?? (isSubset(view) ? join(folder, 'subset') : folder);
  const isForeign = !existsSync(outDir) || realpathSync(outDir) !== realpathSync(folder);
  if (isForeign) await refuseRunFolder(outDir);
  process.stdout.write(await writeOutputs(results, outDir));
  console.error(`Wrote ${join(outDir, 'report.html')}, with its tables and figures beside it.`);
  const { missingResults, failures } = await surveyRun(new RunLayout(results.manifest), journal);
  if (missingResults + failures.length > 0) process.exitCode = 1;
}

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description("write a run's outputs again: unfinished, in part, or with other analysis settings")
    .argument('<run>', "the run's output folder")
    .option('--out <dir>', "where to write (default: the run's folder; for a subset, its folder subset/)")
    .addOption(new Option('--metric <name>', 'what is tuned, ranked and tested').choices(METRICS));
  withAnalysisOptions(command).optionsGroup('Subsets (names separated by commas; * stands for any text):');
  for (const kind of ['datasets', 'selectors', 'classifiers'])
    command.option(`--${kind} <names>`, `only these ${kind}`, collect);
  command.action(report);
}
