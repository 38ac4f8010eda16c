import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scoreRun } from '../../coordinator/analysis/scores.ts';
import { RunFolder } from '../../coordinator/results/run-folder.ts';
import { storedResults } from '../../coordinator/results/stored-results.ts';
import type { StudyInput } from '../../coordinator/study/schema.ts';
import { OperationError } from '../../shared/errors.ts';
import { silentLog } from '../../shared/log.ts';
import { computeHere } from './embedded.ts';
import type { SweepOptions, Watcher } from './settings.ts';
import { prepareSweep } from './sweep.ts';

/** Runs a study of one dataset and one selector in a temporary folder. Gives each classifier's score, by label. */
export async function sweepOneDataset(
  input: StudyInput,
  given: SweepOptions,
  watcher: Watcher,
): Promise<Map<string, number>> {
  const options = { ...given, out: mkdtempSync(join(tmpdir(), 'protosift-verify-')) };
  const folder = new RunFolder(options.out, watcher.log);
  try {
    // What was read has been said once already.
    const { study, layout } = await prepareSweep(input, options, silentLog);
    await computeHere(layout, study, folder, options, watcher);
    const { datasets, failures } = await scoreRun(storedResults(layout, folder.journal));
    return new Map(
      datasets[0][0].scores.map((score, index) => {
        const { label } = layout.manifest.classifiers[index];
        if (score.status === 'complete') return [label, score.value];
        throw new OperationError(`the sweep of ${label} did not finish: ${failures[0]?.message ?? 'it was stopped'}`);
      }),
    );
  } finally {
    folder.close();
    rmSync(options.out, { recursive: true, force: true });
  }
}
