// Predictions are not stored. They are made again, from the stored selections, and checked against the stored counts.
import { isDeepStrictEqual } from 'node:util';
import { isMeasured, scoreDataset, unscored } from '../../coordinator/analysis/scores.ts';
import type { CsvRow } from '../../coordinator/report/csv.ts';
import { type ExportGaps, sourceRowsOf } from '../../coordinator/report/selection-export.ts';
import { storedResults } from '../../coordinator/results/stored-results.ts';
import { OperationError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { ResultReader } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { FailureRecord, ScoreRecord } from '../../shared/study/records.ts';
import type { PredictedRows } from '../../worker/evaluation/evaluator.ts';
import { storedSelections } from '../../worker/task-results.ts';
import { computeParts } from './compute-parts.ts';
import type { Materials } from './reopen.ts';

/** For each fold, the step and the cell that stand behind each of its scores. */
async function* chosenCells(layout: RunLayout, reader: ResultReader, gaps: ExportGaps) {
  const { manifest, steps } = layout;
  const { readDataset } = storedResults(layout, reader);
  for (const [dataset, spec] of manifest.datasets.entries()) {
    const bySelector = scoreDataset(unscored(manifest), spec, await readDataset(dataset));
    const folds = layout.addressesOf(dataset).filter(({ fold }) => fold !== undefined);
    for (const [fold, address] of folds.entries()) {
      const cells: Record<number, number> = {};
      for (const index of layout.stepsAt(address)) {
        const step = steps[index];
        if (step.kind !== 'score') continue;
        const score = bySelector[step.selector].scores[step.classifier];
        const { length } = manifest.classifiers[step.classifier].grid;
        if (!isMeasured(score)) gaps.unfinished.add(manifest.selectors[step.selector].label);
        else if (Math.floor(score.cells[fold] / length) === step.variant) cells[index] = score.cells[fold] % length;
      }
      const [records] = await reader.read([layout.groupOf(address)]);
      const stored = storedSelections(layout, { steps: layout.stepsAt(address) }, records);
      yield { part: { address, steps: Object.keys(cells).map(Number) }, cells, stored, records };
    }
  }
}

function agrees({ labels, predicted }: PredictedRows, { outer }: ScoreRecord, cell: number): boolean {
  const [all, right] = [outer.actual.map(() => 0), outer.actual.map(() => 0)];
  for (const [row, label] of predicted.entries()) {
    all[label]++;
    right[label] += Number(label === labels[row]);
  }
  return isDeepStrictEqual([all, right], [outer.predicted[cell], outer.correct[cell]]);
}

/** Each test row's label, prediction and class scores, a batch at a time. */
export async function* predictionRows(
  layout: RunLayout,
  reader: ResultReader,
  materials: Materials,
  settings: { threads?: number; log: Log; gaps: ExportGaps },
): AsyncGenerator<CsvRow[]> {
  const { datasets, selectors, classifiers } = layout.manifest;
  const classNames = [...new Set(datasets.flatMap(({ classes }) => classes))];
  const titles = ['dataset', 'repeat', 'fold', 'selector', 'classifier', 'row', 'label', 'predicted', 'noise'];
  yield [[...titles, ...classNames.map((name) => `score:${name}`)]];
  const requests = chosenCells(layout, reader, settings.gaps);
  for await (const [{ part, cells, records }, texts] of computeParts(layout, materials, requests, settings)) {
    const { name, classes, noise = 0 } = datasets[part.address.dataset];
    const sourceRows = sourceRowsOf(datasets[part.address.dataset]);
    const scoreColumns = classNames.map((className) => classes.indexOf(className));
    for (const [at, index] of part.steps.entries()) {
      const step = layout.steps[index];
      const made: PredictedRows | FailureRecord = JSON.parse(texts[at]);
      if (
        step.kind !== 'score' ||
        'cause' in made ||
        !agrees(made, JSON.parse(records.get(step.field) ?? ''), cells[index])
      ) {
        const cause =
          'cause' in made ? made.message : 'they differ from the run\'s; "protosift verify" shows where else';
        throw new OperationError(
          `cannot make the predictions of ${layout.describe(part.address, step)} again: ${cause}`,
        );
      }
      const start = [
        name,
        part.address.repeat,
        part.address.fold,
        selectors[step.selector].label,
        classifiers[step.classifier].label,
      ];
      yield made.rows.map((row, test) => [
        ...[...start, sourceRows[row], classes[made.labels[test]], classes[made.predicted[test]], noise],
        ...scoreColumns.map((label) => (label < 0 ? undefined : made.scores?.[test * classes.length + label])),
      ]);
    }
  }
}
