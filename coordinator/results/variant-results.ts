// A tuned or guided selector is stored as its variants. Analysis sees it as one selector with a larger grid.

import type { Counts, FailureRecord, ScoreRecord, SelectionRecord, TimingRecord } from '../../shared/study/records.ts';
import type { Outcome, PairRecord } from './run-results.ts';

export interface VariantOutcomes {
  selection: Outcome<SelectionRecord>;
  timing: Outcome<TimingRecord>;
  score: Outcome<ScoreRecord>;
}

/** The first failure; nothing while one is missing; else the first record, with the time of all. */
export function joinedOutcome<Result extends SelectionRecord | TimingRecord | ScoreRecord>(
  outcomes: readonly Outcome<Result>[],
): Outcome<Result> {
  const failure = outcomes.find((outcome): outcome is FailureRecord => outcome?.kind === 'failure');
  if (failure || outcomes.includes(undefined)) return failure;
  const records = outcomes as Result[];
  return { ...records[0], ms: records.reduce((total, { ms }) => total + ms, 0) };
}

function joinedCounts(parts: Counts[]): Counts {
  const [{ actual, auc }] = parts;
  return {
    actual,
    auc: auc && { ...auc, sums: parts.flatMap((part) => part.auc?.sums ?? []) },
    correct: parts.flatMap(({ correct }) => correct),
    predicted: parts.flatMap(({ predicted }) => predicted),
  };
}

/** The cells of the first variant, then those of the second, and so on. */
export function joinedScore(variants: readonly VariantOutcomes[]): Outcome<PairRecord> {
  const first = joinedOutcome(variants.map(({ score }) => score));
  if (first?.kind !== 'score') return first;
  const selection = joinedOutcome(variants.map((variant) => variant.selection));
  if (selection?.kind !== 'selection') return selection;
  const scores = variants.map(({ score }) => score as ScoreRecord);
  return {
    ...first,
    ms: first.ms / scores.length,
    outer: joinedCounts(scores.map(({ outer }) => outer)),
    inner: first.inner && joinedCounts(scores.flatMap(({ inner }) => inner ?? [])),
    variants: variants.map(({ selection, timing }, index) => ({
      selection: selection as SelectionRecord,
      timing,
      empty: scores[index].empty,
    })),
  };
}
