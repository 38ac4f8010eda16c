import { isOfPositiveClass, METRICS } from '../../shared/study/analysis-settings.ts';
import type { DatasetSpec, Manifest } from '../../shared/study/manifest.ts';
import { variesByClassifier } from '../../shared/study/variants.ts';
import type { RunAnalysis } from '../analysis/analyse.ts';
import { cellsOf, isEmptyAt, variantAt } from '../analysis/choices.ts';
import type { Contrast } from '../analysis/contrasts.ts';
import { cellMetric, nestedCell } from '../analysis/fold-metrics.ts';
import { type NoiseRemoval, noiseRemoval } from '../analysis/noise-levels.ts';
import {
  compressionOf,
  isMeasured,
  isResult,
  positiveOf,
  type SelectorScores,
  selectionFor,
} from '../analysis/scores.ts';
import type { DatasetResults } from '../results/run-results.ts';
import type { CsvRow } from './csv.ts';
import { describeParams } from './format.ts';

/** Programs read these by position, so new ones go at the end. */
const SCORE_COLUMNS = [
  ...(['accuracy', 'compression', 'balanced-accuracy', 'macro-f1', 'kappa', 'mcc', 'g-mean'] as const),
  ...(['parameters', 'empty-folds', 'status', 'f1', 'precision', 'recall', 'positive'] as const),
  ...(['noise', 'noise-precision', 'noise-recall', 'auc'] as const),
];
type ScoreFields = Partial<Record<(typeof SCORE_COLUMNS)[number], CsvRow[number]>>;

/** A row's fields start as a copy of this, which keeps them in the order of the columns. */
const BLANK: ScoreFields = Object.fromEntries(SCORE_COLUMNS.map((column) => [column, undefined]));

function setSelection(fields: ScoreFields, compression?: number, removal?: NoiseRemoval): void {
  fields.compression = compression;
  fields['noise-precision'] = removal?.precision;
  fields['noise-recall'] = removal?.recall;
}

/** A file that grows by one dataset at a time. */
interface DatasetFile {
  header: string[];
  rows(manifest: Manifest, dataset: DatasetSpec, results: DatasetResults, scores: SelectorScores[]): Iterable<CsvRow>;
}

/** The cell that the most folds chose; the first one on a tie. */
function commonest(cells: number[]): number {
  const votes = new Map<number, number>();
  for (const cell of cells) votes.set(cell, (votes.get(cell) ?? 0) + 1);
  return [...votes].sort(([a, votesForA], [b, votesForB]) => votesForB - votesForA || a - b)[0][0];
}

const scoresFile: DatasetFile = {
  header: ['dataset', 'selector', 'classifier', ...SCORE_COLUMNS],
  *rows(manifest, dataset, results, bySelector) {
    const { selectors, classifiers } = manifest;
    const positive = dataset.classes[positiveOf(manifest, dataset, results) ?? -1];
    for (const [selector, own] of bySelector.entries()) {
      for (const [classifier, score] of own.scores.entries()) {
        if (score.status === 'not-asked') continue;
        const fields: ScoreFields = { ...BLANK, status: score.status, positive, noise: dataset.noise ?? 0 };
        const { compression, noise } = selectionFor(own, classifier);
        setSelection(fields, isMeasured(compression) ? compression.value : undefined, noise);
        if (isMeasured(score)) {
          Object.assign(fields, score.metrics);
          fields.parameters = describeParams(
            cellsOf(selectors[selector], classifiers[classifier])[commonest(score.cells)],
          );
          fields['empty-folds'] = score.emptyFolds;
        }
        yield [dataset.name, selectors[selector].label, classifiers[classifier].label, ...Object.values(fields)];
      }
    }
  },
};

const foldsFile: DatasetFile = {
  header: ['dataset', 'selector', 'classifier', 'repeat', 'fold', ...SCORE_COLUMNS],
  *rows(manifest, dataset, results, bySelector) {
    const { selectors, classifiers, protocol, analysis } = manifest;
    const positive = positiveOf(manifest, dataset, results) ?? -1;
    const blank: ScoreFields = { ...BLANK, positive: dataset.classes[positive], noise: dataset.noise ?? 0 };
    const known = METRICS.filter((metric) =>
      metric === 'auc' ? protocol.classScores : positive >= 0 || !isOfPositiveClass(metric),
    );
    for (const [selector, { scores }] of bySelector.entries()) {
      const cellNames = classifiers.map((spec) => cellsOf(selectors[selector], spec).map(describeParams));
      const varies = variesByClassifier(selectors[selector]);
      for (const [classifier, score] of scores.entries()) {
        if (score.status === 'not-asked') continue;
        // Under best-of-grid a fold's cell is not known until all the folds are.
        const choosesAlone =
          (protocol.tuning === 'nested' && known.includes(analysis.metric)) || cellNames[classifier].length === 1;
        const names: CsvRow = [dataset.name, selectors[selector].label, classifiers[classifier].label];
        for (const [index, fold] of results.folds.entries()) {
          const outcome = fold.scores[selector][classifier];
          const record = isResult(outcome) ? outcome : undefined;
          let cell = score.status === 'complete' ? score.cells[index] : undefined;
          if (record && choosesAlone) cell ??= nestedCell(record, { metric: analysis.metric, positive });
          let selection = varies ? undefined : fold.selections[selector];
          const fields = { ...blank };
          fields.status = outcome?.kind === 'failure' ? 'failed' : 'pending';
          fields['empty-folds'] = record && (record.empty ? 1 : 0);
          if (record && cell !== undefined) {
            for (const metric of known) fields[metric] = cellMetric(record.outer, cell, { metric, positive });
            fields.parameters = cellNames[classifier][cell];
            fields['empty-folds'] = Number(isEmptyAt(record, cell));
            fields.status = 'complete';
            selection ??= variantAt(record, cell)?.selection;
          }
          if (isResult(selection)) setSelection(fields, compressionOf(selection), noiseRemoval([selection]));
          yield names.concat(fold.repeat, fold.fold, Object.values(fields));
        }
      }
    }
  },
};

const timingsFile: DatasetFile = {
  header: ['dataset', 'selector', 'classifier', 'repeat', 'fold', 'kind', 'ms', 'host', 'noise'],
  *rows({ selectors, classifiers }, dataset, { folds }) {
    const steps = [['selection'], ['selection-alone'], ...classifiers.map(({ label }) => ['classifier', label])];
    for (const [selector, { label }] of selectors.entries()) {
      for (const { repeat, fold, selections, timings, scores } of folds) {
        for (const [step, outcome] of [selections[selector], timings[selector], ...scores[selector]].entries()) {
          if (!isResult(outcome)) continue;
          const [kind, classifier] = steps[step];
          yield [
            dataset.name,
            label,
            classifier,
            repeat,
            fold,
            kind,
            Math.round(outcome.ms * 1e3) / 1e3,
            outcome.host,
            dataset.noise ?? 0,
          ];
        }
      }
    }
  },
};

const classesFile: DatasetFile = {
  header: [
    'dataset',
    'selector',
    'classifier',
    'class',
    'rows-before',
    'rows-after',
    'emptied-folds',
    'recall',
    'noise',
  ],
  *rows({ selectors, classifiers }, dataset, _results, bySelector) {
    for (const [selector, own] of bySelector.entries()) {
      for (const [classifier, score] of own.scores.entries()) {
        if (score.status === 'not-asked') continue;
        const names = [dataset.name, selectors[selector].label, classifiers[classifier].label];
        for (const [label, name] of dataset.classes.entries()) {
          const { before, after, emptiedFolds } = selectionFor(own, classifier).classRows?.[label] ?? {};
          yield [
            ...names,
            name,
            before,
            after,
            emptiedFolds,
            isMeasured(score) ? score.recalls[label] : undefined,
            dataset.noise ?? 0,
          ];
        }
      }
    }
  },
};

/** pandas and R would read `n/a` as a missing value. */
const csvMark = ({ verdict, mark }: Contrast) => (verdict === 'untestable' ? verdict : mark);

export const DATASET_FILES = {
  'scores.csv': scoresFile,
  'classes.csv': classesFile,
  'folds.csv': foldsFile,
  'timings.csv': timingsFile,
};

export function* rankRows({ manifest, levels }: RunAnalysis): Iterable<CsvRow> {
  yield ['selector', 'measure', 'rank', 'mean', 'p', 'mark', 'noise'];
  for (const { measures, noise = 0 } of levels) {
    const columns = measures
      .filter(({ kind }) => kind === 'compression' || kind === 'classifier')
      .map(({ name, standings }) => ({
        name,
        standings: new Map(standings.map((standing) => [standing.name, standing])),
      }));
    for (const { label } of manifest.selectors) {
      for (const { name, standings } of columns) {
        const { rank, mean, versusBaseline } = standings.get(label) ?? {};
        yield [label, name, rank, mean, versusBaseline?.adjustedP, versusBaseline && csvMark(versusBaseline), noise];
      }
    }
  }
}

export function* pairRows({ levels }: RunAnalysis): Iterable<CsvRow> {
  yield [
    'measure',
    'a',
    'b',
    'datasets',
    'difference',
    'wins',
    'ties',
    'losses',
    'p',
    'adjusted-p',
    'mark',
    'nemenyi',
    'noise',
  ];
  for (const { name, datasets, pairs, noise = 0 } of levels.flatMap(({ measures }) => measures)) {
    for (const pair of pairs) {
      const { a, b, difference, wins, ties, losses, p, adjustedP, differsByNemenyi } = pair;
      const nemenyi = differsByNemenyi === undefined ? undefined : Number(differsByNemenyi);
      yield [name, a, b, datasets.length, difference, wins, ties, losses, p, adjustedP, csvMark(pair), nemenyi, noise];
    }
  }
}

/** Every rank, test and verdict. The scores and the pairs are left to their CSV files. */
export function analysisJson({ manifest, progress, levels, failures }: RunAnalysis): string {
  const { id, name, protocol, analysis, leftOut } = manifest;
  const summaries = levels
    .flatMap(({ measures }) => measures)
    .map((measure) => ({
      ...measure,
      values: undefined,
      deviations: undefined,
      pairs: undefined,
    }));
  return `${JSON.stringify({ run: id, name, protocol, analysis, progress, leftOut, measures: summaries, failures }, null, 1)}\n`;
}
