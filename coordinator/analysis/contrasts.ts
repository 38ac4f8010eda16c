import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { bayesianSignedRank, type Posterior } from '../statistics/bayesian.ts';
import { bayesianCorrelatedT, correctedT, isConstantGap } from '../statistics/corrected-t.ts';
import { holm } from '../statistics/holm.ts';
import { difference } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';
import { smallestWilcoxonP, wilcoxon } from '../statistics/wilcoxon.ts';

export interface ScoreTable {
  methods: string[];
  datasets: string[];
  /** By method, then dataset. */
  values: number[][];
  higherIsBetter: boolean;
  /**
   * Of a table with one dataset: each method's score in every fold of every repeat. `perRepeat` is the number of folds
   * of a cross-validation with the same ratio of test to training rows.
   */
  folds?: { perRepeat: number; values: number[][] };
  /** Of a table with one dataset: its test rows are always the same, so that no spread can be measured. */
  isOneSplit?: boolean;
}

export type TestName = 'wilcoxon' | 'corrected-t' | 'none';

/** `untestable`: no outcome at all could have reached alpha. */
export type Verdict = 'better' | 'worse' | 'not-significant' | 'untestable';

/** Method `a` set against method `b`. */
export interface Contrast {
  a: string;
  b: string;
  /** The mean of a - b. */
  difference: number;
  /** Counts of datasets, or of folds under the corrected t-test. */
  wins: number;
  ties: number;
  losses: number;
  /** Two-sided and uncorrected. NaN where there is no test. */
  p: number;
  /** What the verdict rests on. Under the paper's marks it is one-sided where `a` is ahead. */
  adjustedP: number;
  verdict: Verdict;
  mark: string;
  posterior?: Posterior;
}

/** Below this many datasets the Bayesian signed-rank test says more about its prior than about the methods. */
const MIN_DATASETS_FOR_BAYES = 5;
/** Fewer folds than this often show one and the same difference by chance. */
const MIN_FOLDS_FOR_CERTAINTY = 10;

const MARKS: Record<Verdict, string> = { better: '+', worse: '-', 'not-significant': '=', untestable: 'n/a' };

export function testFor(table: ScoreTable): TestName {
  if (table.isOneSplit) return 'none';
  return table.folds ? 'corrected-t' : 'wilcoxon';
}

function posteriorOf({ folds }: ScoreTable, gains: number[], rope?: number): Posterior | undefined {
  if (rope === undefined) return undefined;
  if (folds && isConstantGap(gains) && gains.length < MIN_FOLDS_FOR_CERTAINTY) return undefined;
  if (folds) return bayesianCorrelatedT(gains, folds.perRepeat, rope);
  return gains.length >= MIN_DATASETS_FOR_BAYES ? bayesianSignedRank(gains, rope) : undefined;
}

/** Tests some couples of methods, given by their indices, as one family for the correction. */
export function contrastFamily(
  table: ScoreTable,
  couples: [number, number][],
  settings: Pick<AnalysisSettings, 'alpha' | 'correction' | 'marks'> & { rope?: number },
): Contrast[] {
  const { methods, folds } = table;
  const { alpha, correction, marks } = settings;
  const samples = folds?.values ?? table.values;
  const sign = table.higherIsBetter ? 1 : -1;
  const tested = couples.map(([a, b]) => {
    const gains = samples[a].map((value, index) => sign * difference(value, samples[b][index]));
    const { p, direction } = folds ? correctedT(gains, folds.perRepeat) : wilcoxon(gains);
    return { gains, p, direction, share: marks === 'paper' && direction > 0 ? 0.5 : 1 };
  });
  const ps = tested.map(({ p, share }) => p * share);
  const adjusted = correction === 'holm' ? holm(ps) : ps;
  const smallestP = folds ? 0 : smallestWilcoxonP(table.datasets.length) * (correction === 'holm' ? ps.length : 1);

  return tested.map(({ gains, p, direction, share }, index) => {
    const [a, b] = couples[index];
    const wins = gains.filter((gain) => gain > 0).length;
    const losses = gains.filter((gain) => gain < 0).length;
    let verdict: Verdict = smallestP * share > alpha ? 'untestable' : 'not-significant';
    if (table.isOneSplit) verdict = 'untestable';
    else if (adjusted[index] <= alpha) verdict = direction > 0 ? 'better' : 'worse';
    return {
      a: methods[a],
      b: methods[b],
      difference: difference(mean(table.values[a]), mean(table.values[b])),
      wins,
      ties: gains.length - wins - losses,
      losses,
      p: table.isOneSplit ? NaN : p,
      adjustedP: table.isOneSplit ? NaN : adjusted[index],
      verdict,
      mark: marks === 'paper' && verdict === 'worse' ? '' : MARKS[verdict],
      posterior: posteriorOf(table, gains, settings.rope),
    };
  });
}
