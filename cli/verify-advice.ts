import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { computeHere } from '../api/sweep/embedded.ts';
import { prepareSweep } from '../api/sweep/sweep.ts';
import { scoreRun } from '../coordinator/analysis/scores.ts';
import { READ_OPTION_HELP } from '../coordinator/datasets/read-options.ts';
import type { MetaSet } from '../coordinator/meta-learning/advice/meta-set.ts';
import { RunFolder } from '../coordinator/results/run-folder.ts';
import { storedResults } from '../coordinator/results/stored-results.ts';
import { OperationError } from '../shared/errors.ts';
import { silentLog } from '../shared/log.ts';
import { withWatcher } from './at-terminal.ts';
import { createLog } from './logger.ts';
import type { ReadFlags } from './read-options.ts';

/** Runs the sweep that a meta-set estimates on one dataset, in a temporary folder. Gives the accuracies by label. */
export async function sweptAccuracies(
  location: string,
  flags: ReadFlags & { threads?: number },
  { protocol, classifiers }: MetaSet,
): Promise<Map<string, number>> {
  const readOptions = Object.fromEntries(
    Object.entries(flags).filter(([name]) => Object.hasOwn(READ_OPTION_HELP, name)),
  );
  const input = {
    ...protocol,
    name: 'verify',
    datasets: [{ ...readOptions, path: location, name: 'data' }],
    selectors: ['none'],
    classifiers: classifiers.map(({ grid, label, method }) => ({ ...grid, label, method })),
  };
  const log = createLog({ quiet: true });
  const out = mkdtempSync(join(tmpdir(), 'protosift-verify-'));
  const options = { out, dataDir: flags.dataDir, threads: flags.threads };
  const folder = new RunFolder(out, log);
  try {
    // What was read has been said once already.
    const { study, layout } = await prepareSweep(input, options, silentLog);
    await withWatcher(log, 'Nothing is kept.', (watcher) => computeHere(layout, study, folder, options, watcher));
    const { datasets, failures } = await scoreRun(storedResults(layout, folder.journal));
    return new Map(
      datasets[0][0].scores.map((score, place) => {
        const { label } = classifiers[place];
        if (score.status === 'complete') return [label, score.value];
        throw new OperationError(`the sweep of ${label} did not finish: ${failures[0]?.message ?? 'it was stopped'}`);
      }),
    );
  } finally {
    folder.close();
    rmSync(out, { recursive: true, force: true });
  }
}
