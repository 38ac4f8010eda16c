import { OperationError } from '../../shared/errors.ts';
import type { ResultReader } from '../../shared/store/store.ts';
import { isTunedInside } from '../../shared/study/keys.ts';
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
import type { DatasetResults, FoldResults, Outcome, RunResults } from './run-results.ts';
import { readPlaces, type StoredPlace } from './survey.ts';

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
  return isWhole(record.outer) && (!isTunedInside(classifier, manifest.protocol) || isWhole(record.inner));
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

function* recordsAt(layout: RunLayout, { place, group, records }: StoredPlace): Generator<[Step, ResultRecord]> {
  for (const index of layout.stepsAt(place)) {
    const step = layout.steps[index];
    const text = records.get(step.field);
    if (text !== undefined) yield [step, parseResult(text, step, group, layout.manifest, place.dataset)];
  }
}

async function readDataset(layout: RunLayout, store: ResultReader, dataset: number): Promise<DatasetResults> {
  const { selectors, classifiers, meta } = layout.manifest;
  const blanks = (list: readonly unknown[]): undefined[] => list.map(() => undefined);
  const results: DatasetResults = {
    folds: [],
    compressions: blanks(meta ? selectors : []),
    features: blanks(meta?.featureSets ?? []),
  };

  for await (const batch of readPlaces(layout, store, layout.placesOf(dataset))) {
    for (const stored of batch) {
      const { repeat = 0, fold } = stored.place;
      const inFold: Omit<FoldResults, 'repeat' | 'fold'> = {
        selections: blanks(selectors),
        timings: blanks(selectors),
        scores: selectors.map(() => blanks(classifiers)),
      };
      for (const [step, record] of recordsAt(layout, stored)) {
        if (step.kind === 'score') inFold.scores[step.selector][step.classifier] = record as Outcome<ScoreRecord>;
        else if (step.kind === 'features') results.features[step.set] = record as Outcome<DatasetRecord>;
        else if (step.kind === 'selection') inFold.selections[step.selector] = record as Outcome<SelectionRecord>;
        else if (step.kind === 'timing') inFold.timings[step.selector] = record as Outcome<TimingRecord>;
        else results.compressions[step.selector] = record as Outcome<DatasetRecord>;
      }
      if (fold !== undefined) results.folds.push({ repeat, fold, ...inFold });
    }
  }
  return results;
}

export function storedResults(layout: RunLayout, store: ResultReader): RunResults {
  return { manifest: layout.manifest, readDataset: (dataset) => readDataset(layout, store, dataset) };
}
