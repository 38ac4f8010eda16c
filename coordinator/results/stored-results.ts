import { OperationError } from '../../shared/errors.ts';
import type { ResultReader } from '../../shared/store/store.ts';
import type { RunLayout, Step } from '../../shared/study/layout.ts';
import type { Manifest } from '../../shared/study/manifest.ts';
import type {
  Counts,
  DatasetRecord,
  ResultRecord,
  ScoreRecord,
  SelectionRecord,
  TimingRecord,
} from '../../shared/study/records.ts';
import { parseStored, recordSchema } from '../../shared/study/validation.ts';
import { variesByClassifier } from '../../shared/study/variants.ts';
import type { DatasetResults, FoldResults, Outcome, RunResults } from './run-results.ts';
import { readGroups, type StoredGroup } from './survey.ts';
import { joinedOutcome, joinedScore, type VariantOutcomes } from './variant-results.ts';

const KIND_OF_RECORD = {
  selection: 'selection',
  timing: 'timing',
  score: 'score',
  compression: 'dataset',
  features: 'dataset',
};

function fits(record: ResultRecord, step: Step, manifest: Manifest, dataset: number): boolean {
  if (record.kind !== 'score' || step.kind !== 'score') {
    return record.kind === 'failure' || record.kind === KIND_OF_RECORD[step.kind];
  }
  const classifier = manifest.classifiers[step.classifier];
  const isWhole = (counts?: Counts): boolean =>
    counts?.actual.length === manifest.datasets[dataset].classes.length &&
    counts.correct.length === classifier.grid.length;
  return isWhole(record.outer) && (!step.hasInner || isWhole(record.inner));
}

/** `group` and `dataset` say where the text was stored. */
export function parseResult(
  text: string,
  step: Step,
  group: string,
  manifest: Manifest,
  dataset: number,
): ResultRecord {
  const what = `The stored result ${group} ${step.field}`;
  const record = parseStored(recordSchema, text, what);
  // Tabs and line ends would break a journal's line, and protosift writes none.
  if (!fits(record, step, manifest, dataset) || /[\t\n]/.test(text))
    throw new OperationError(`${what} does not fit its key.`);
  return record;
}

/** By step. */
function recordsAt(layout: RunLayout, { address, group, records }: StoredGroup): Map<number, ResultRecord> {
  const parsed = new Map<number, ResultRecord>();
  for (const index of layout.stepsAt(address)) {
    const step = layout.steps[index];
    const text = records.get(step.field);
    if (text !== undefined) parsed.set(index, parseResult(text, step, group, layout.manifest, address.dataset));
  }
  return parsed;
}

function foldResults(layout: RunLayout, records: Map<number, ResultRecord>): Omit<FoldResults, 'repeat' | 'fold'> {
  const { selectors, classifiers, measureTime } = layout.manifest;
  const made = selectors.map((): Omit<VariantOutcomes, 'score'>[] => []);
  const scored = selectors.map(() => classifiers.map((): VariantOutcomes[] => []));
  for (const [index, step] of layout.steps.entries()) {
    if (step.kind !== 'selection' && step.kind !== 'score') continue;
    const selection = records.get(step.selection) as Outcome<SelectionRecord>;
    const timing = (measureTime ? records.get(step.selection + 1) : undefined) as Outcome<TimingRecord>;
    const score = records.get(index) as Outcome<ScoreRecord>;
    if (step.kind === 'score') scored[step.selector][step.classifier][step.variant] = { selection, timing, score };
    else made[step.selector].push({ selection, timing });
  }
  return {
    selections: made.map((variants) => joinedOutcome(variants.map(({ selection }) => selection))),
    timings: made.map((variants) => joinedOutcome(variants.map(({ timing }) => timing))),
    scores: scored.map((pairs, selector) =>
      pairs.map(variesByClassifier(selectors[selector]) ? joinedScore : ([{ score }]) => score),
    ),
  };
}

async function readDataset(layout: RunLayout, store: ResultReader, dataset: number): Promise<DatasetResults> {
  const { selectors, meta } = layout.manifest;
  const blanks = (list: readonly unknown[]): undefined[] => list.map(() => undefined);
  const results: DatasetResults = {
    folds: [],
    compressions: blanks(meta ? selectors : []),
    features: blanks(meta?.featureSets ?? []),
  };

  for await (const batch of readGroups(layout, store, layout.addressesOf(dataset))) {
    for (const stored of batch) {
      const { repeat = 0, fold } = stored.address;
      const records = recordsAt(layout, stored);
      if (fold !== undefined) results.folds.push({ repeat, fold, ...foldResults(layout, records) });
      for (const [index, record] of records) {
        const step = layout.steps[index];
        if (step.kind === 'features') results.features[step.set] = record as Outcome<DatasetRecord>;
        if (step.kind === 'compression') results.compressions[step.selector] = record as Outcome<DatasetRecord>;
      }
    }
  }
  return results;
}

export function storedResults(layout: RunLayout, store: ResultReader): RunResults {
  return { manifest: layout.manifest, readDataset: (dataset) => readDataset(layout, store, dataset) };
}
