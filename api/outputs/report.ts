import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isSubset, type View, viewOf } from '../../coordinator/analysis/view.ts';
import { type Outputs, writeOutputs } from '../../coordinator/report/outputs.ts';
import { readRunFolder } from '../../coordinator/results/run-folder.ts';
import type { RunResults } from '../../coordinator/results/run-results.ts';
import { storedResults } from '../../coordinator/results/stored-results.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import type { Log } from '../../shared/log.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import { refuseRunFolder } from './output-files.ts';

/** Writes every output of a run, finished or not. */
export async function writeRunOutputs(results: RunResults, outDir: string): Promise<Outputs> {
  const meta = results.manifest.meta && (await import('../../coordinator/meta-learning/supplement.ts'));
  return writeOutputs(results, outDir, meta?.metaSupplement);
}

/** Writes the outputs again from a run's folder: all of them, or those of a view. */
export async function reportOnRun(
  folder: string,
  { out, ...view }: View & { out?: string },
  log: Log,
): Promise<{ text: string; outDir: string; complete: boolean }> {
  const { layout, journal } = readRunFolder(folder, log);
  const results = viewOf(storedResults(layout, journal), view);
  const outDir = out ?? (isSubset(view) ? join(folder, 'subset') : folder);
  const isForeign = !existsSync(outDir) || realpathSync(outDir) !== realpathSync(folder);
  if (isForeign) await refuseRunFolder(outDir);
  const { text } = await writeRunOutputs(results, outDir);
  const { missingResults, failures } = await surveyRun(new RunLayout(results.manifest), journal);
  return { text, outDir, complete: missingResults + failures.length === 0 };
}
