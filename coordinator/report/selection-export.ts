import { InputError } from '../../shared/errors.ts';
import type { DatasetSpec, SelectorSpec } from '../../shared/study/manifest.ts';
import { keptTableRows } from '../../shared/study/packed-selections.ts';
import type { SelectionRecord } from '../../shared/study/records.ts';
import { outputOfSpec, variesByClassifier } from '../../shared/study/variants.ts';
import { variantAt } from '../analysis/choices.ts';
import { isMeasured, isResult, type SelectorScores, scoreDataset, unscored } from '../analysis/scores.ts';
import type { FoldResults, Outcome, RunResults } from '../results/run-results.ts';
import type { CsvRow } from './csv.ts';

/** What an export could not give, by selector. */
export interface ExportGaps {
  /** They construct rows, which have no numbers. */
  prototypes: Set<string>;
  /** Some fold failed, or is not computed yet. */
  unfinished: Set<string>;
}

/** For each row of the table, its number in the file. */
export function sourceRowsOf({ rows, skippedRows = [] }: DatasetSpec): Int32Array {
  const isSkipped = new Set(skippedRows);
  let next = 0;
  return Int32Array.from({ length: rows }, () => {
    while (isSkipped.has(next)) next++;
    return next++;
  });
}

/** For each classifier if they differ, and otherwise once. */
function selectionsIn(
  fold: FoldResults,
  foldIndex: number,
  [selector, spec]: [number, SelectorSpec],
  { scores }: SelectorScores,
): Outcome<SelectionRecord>[] {
  if (!variesByClassifier(spec)) return [fold.selections[selector]];
  return scores.map((score, classifier) => {
    const record = fold.scores[selector][classifier];
    return isResult(record) && isMeasured(score) ? variantAt(record, score.cells[foldIndex])?.selection : undefined;
  });
}

/** Before any row is written, so that an export is never cut short. */
async function checkRowsStored({ manifest, readDataset }: RunResults): Promise<void> {
  const lacking = new Set<string>();
  for (const dataset of manifest.datasets.keys()) {
    for (const { selections } of (await readDataset(dataset)).folds) {
      for (const [index, spec] of manifest.selectors.entries()) {
        const record = selections[index];
        if (isResult(record) && !record.classes && outputOfSpec(spec) !== 'prototypes') lacking.add(spec.label);
      }
    }
  }
  if (lacking.size === 0) return;
  throw new InputError(
    `protosift 0.1 did not store which rows were kept. Run the study again with \`recompute\` for ${[...lacking].join(',')}`,
  );
}

/** The training rows that each selector kept in each fold, a batch at a time. */
export async function* selectionRows(results: RunResults, gaps: ExportGaps): AsyncGenerator<CsvRow[]> {
  await checkRowsStored(results);
  const { manifest } = results;
  const hasClassifier = manifest.selectors.some(variesByClassifier);
  const hasNoise = manifest.datasets.some(({ noise }) => noise);
  const lastTitles = [hasClassifier ? 'classifier' : [], hasNoise ? 'noise' : []].flat();
  yield [['dataset', 'repeat', 'fold', 'selector', 'row', ...lastTitles]];
  for (const [index, dataset] of manifest.datasets.entries()) {
    const read = await results.readDataset(index);
    const bySelector = scoreDataset(unscored(manifest), dataset, read);
    const sourceRows = sourceRowsOf(dataset);
    for (const [foldIndex, fold] of read.folds.entries()) {
      for (const [selector, spec] of manifest.selectors.entries()) {
        if (bySelector[selector].compression.status === 'not-asked') continue;
        for (const [classifier, record] of selectionsIn(
          fold,
          foldIndex,
          [selector, spec],
          bySelector[selector],
        ).entries()) {
          if (!isResult(record)) gaps.unfinished.add(spec.label);
          else if (typeof record.kept !== 'string') gaps.prototypes.add(spec.label);
          else {
            const guide = variesByClassifier(spec) ? manifest.classifiers[classifier].label : '';
            const last = [hasClassifier ? guide : [], hasNoise ? dataset.noise : []].flat();
            const start = [dataset.name, fold.repeat, fold.fold, spec.label];
            yield Array.from(keptTableRows(record.kept), (row) => [...start, sourceRows[row], ...last]);
          }
        }
      }
    }
  }
}
