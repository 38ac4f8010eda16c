import { argMax } from '../../numeric/points.ts';
import { type Random, shuffle } from '../../numeric/random.ts';
import { type Evidence, fitNoiseModel } from './noise-model.ts';

/** The noise model has few parameters, which more rows would hardly move. */
const FITTED_ROWS = 20_000;

export interface Suspect {
  /** Its number in the file or in `X`, from 0. */
  row: number;
  label: string;
  /** The class that the other rows point to. */
  suggested: string;
  /** The probability that `label` is wrong. */
  score: number;
}

export interface SuspectsResult {
  /** The most doubtful first. */
  suspects: Suspect[];
  /** How many labels are wrong, by estimate: the sum of all rows' scores. */
  estimate: number;
  /** The rows for which another class is suggested. Where classes overlap, most of them are hard and not wrong. */
  disputed: number;
  /** The rows that were judged. */
  rows: number;
}

/** Those of `rows` whose label is more likely wrong than right, or all of them. Ties keep their order. */
export function rankSuspects(
  evidence: Evidence,
  rows: Int32Array,
  classes: readonly string[],
  random: Random,
  all = false,
): SuspectsResult {
  const model = fitNoiseModel(evidence, shuffle(rows.slice(), random).subarray(0, FITTED_ROWS).sort());
  const suspects: Suspect[] = [];
  let estimate = 0;
  let disputed = 0;
  for (const row of rows) {
    model.infer(row);
    const label = evidence.labels[row];
    const others = model.posterior.fill(0, label, label + 1);
    const score = Math.min(
      1,
      others.reduce((sum, share) => sum + share),
    );
    const isSuspect = score > 0.5;
    const suggested = argMax(isSuspect ? others : model.prior);
    estimate += score;
    if (suggested !== label) disputed++;
    if (all || isSuspect) suspects.push({ row, label: classes[label], suggested: classes[suggested], score });
  }
  suspects.sort((a, b) => b.score - a.score);
  return { suspects, estimate: Math.round(estimate), disputed, rows: rows.length };
}
