import { copyNotes, prepareSplitOf } from '../coordinator/datasets/splitting.ts';
import { type Advice, estimateAccuracies } from '../coordinator/meta-learning/advice/advise.ts';
import { type MetaSet, shippedMetaSet } from '../coordinator/meta-learning/advice/meta-set.ts';
import type { Table } from '../shared/data/table.ts';
import { OperationError } from '../shared/errors.ts';
import type { CopyRule, Protocol } from '../shared/study/manifest.ts';
import type { Watcher } from './sweep/settings.ts';

export interface AdviseOptions {
  copies?: CopyRule;
  threads?: number;
}

/** The shipped one, unless a file is named. */
export async function loadMetaSet(file?: string): Promise<MetaSet> {
  if (file === undefined) return shippedMetaSet();
  return (await import('../coordinator/meta-learning/advice/meta-set-file.ts')).readMetaSet(file);
}

/** Folds that are not drawn at random cannot be repeated. */
function protocolFor({ folds, times }: Table, { protocol }: MetaSet): Protocol {
  return folds || times ? { ...protocol, repeats: 1 } : protocol;
}

/** `table` was read from `location`. */
export function advise(
  location: string,
  table: Table,
  metaSet: MetaSet,
  { copies }: AdviseOptions,
  onNote: (note: string) => void,
): Promise<Advice> {
  const split = prepareSplitOf(location, table, { ...protocolFor(table, metaSet), copies });
  for (const note of copyNotes(split.spec)) onNote(note);
  return estimateAccuracies(split, metaSet);
}

/** Runs the sweep that the advice estimates, and gives each classifier its actual accuracy. */
export async function verifyAdvice(
  advice: Advice,
  table: Table,
  metaSet: MetaSet,
  { copies, threads }: AdviseOptions,
  watcher: Watcher,
): Promise<Advice> {
  const { scoreRun } = await import('../coordinator/analysis/scores.ts');
  const { inTemporaryFolder, resolveTableStudy, sweepTable } = await import('./sweep/one-table.ts');
  const study = await resolveTableStudy(table, {
    ...protocolFor(table, metaSet),
    copies,
    name: 'verify',
    selectors: ['none'],
    classifiers: metaSet.classifiers.map(({ grid, label, method }) => ({ ...grid, label, method })),
  });
  const { datasets, failures } = await inTemporaryFolder(async (folder) =>
    scoreRun(await sweepTable(study, folder, { threads }, watcher)),
  );
  const classifiers = advice.classifiers.map((entry) => {
    const score = datasets[0][0].scores[metaSet.classifiers.findIndex(({ label }) => label === entry.name)];
    if (score.status === 'complete') return { ...entry, actual: score.value };
    throw new OperationError(`the sweep of ${entry.name} did not finish: ${failures[0]?.message ?? 'it was stopped'}`);
  });
  return { ...advice, classifiers };
}
