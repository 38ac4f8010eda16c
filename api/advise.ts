import { READ_OPTION_HELP } from '../coordinator/datasets/read-option-help.ts';
import type { ReadOptions } from '../coordinator/datasets/read-options.ts';
import { copyNotes, prepareSplitOf } from '../coordinator/datasets/splitting.ts';
import { type Advice, estimateAccuracies } from '../coordinator/meta-learning/advice/advise.ts';
import { type MetaSet, shippedMetaSet } from '../coordinator/meta-learning/advice/meta-set.ts';
import type { Table } from '../shared/data/table.ts';
import type { CopyRule, Protocol } from '../shared/study/manifest.ts';
import type { Watcher } from './sweep/settings.ts';

export interface AdviseOptions extends ReadOptions {
  copies?: CopyRule;
  dataDir?: string;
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
  location: string,
  table: Table,
  metaSet: MetaSet,
  { copies, dataDir, threads, ...others }: AdviseOptions,
  watcher: Watcher,
): Promise<Advice> {
  const { sweepOneDataset } = await import('./sweep/one-dataset.ts');
  const readOptions = Object.entries(others).filter(([name]) => Object.hasOwn(READ_OPTION_HELP, name));
  const study = {
    ...protocolFor(table, metaSet),
    copies,
    name: 'verify',
    datasets: [{ ...Object.fromEntries(readOptions), path: location, name: 'data' }],
    selectors: ['none'],
    classifiers: metaSet.classifiers.map(({ grid, label, method }) => ({ ...grid, label, method })),
  };
  const actual = await sweepOneDataset(study, { dataDir, threads }, watcher);
  return { ...advice, classifiers: advice.classifiers.map((entry) => ({ ...entry, actual: actual.get(entry.name) })) };
}
