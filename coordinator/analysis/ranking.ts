import type { TestSettings } from '../../shared/study/analysis-settings.ts';
import { criticalDifference, friedman, indistinctRuns, type Statistic } from '../statistics/friedman.ts';
import { midRanks } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';
import { MAX_EXACT_PAIRS } from '../statistics/wilcoxon.ts';
import { type Contrast, contrastFamily, type ScoreTable, type TestName, testFor } from './contrasts.ts';

/** An exact Wilcoxon test costs the cube of its size. This much takes some seconds. */
const PAIR_WORK = 3e10;
const MAX_PAIRS = 20_000;

/** How many pairs each of several tables may test. One with more is tested against its baseline only. */
export function affordablePairs(datasets: number, tables: number): number {
  const size = Math.min(datasets, MAX_EXACT_PAIRS);
  return Math.min(MAX_PAIRS, PAIR_WORK / (size * size * size)) / tables;
}

export interface RankingSettings extends TestSettings {
  /** The region of practical equivalence, in the scores' unit. Without one there is no Bayesian test. */
  rope?: number;
  /** Only ranks, means and the marks against the baseline. */
  brief?: boolean;
}

export interface Standing {
  name: string;
  rank: number;
  mean: number;
  /** Absent for the baseline itself, and where there is none. */
  versusBaseline?: Contrast;
}

export interface Pair extends Contrast {
  /** Whether the mean ranks are further apart than the critical difference. */
  differsByNemenyi?: boolean;
}

export interface Ranking {
  datasets: string[];
  /** In the table's order. */
  standings: Standing[];
  /** Names, from the best mean rank to the worst. */
  order: string[];
  test: TestName;
  friedman?: Statistic;
  imanDavenport?: Statistic;
  criticalDifference?: number;
  /** The largest sets of methods that Nemenyi's test cannot tell apart, best first. */
  groups: string[][];
  /** Each pair once, in the table's order. Empty where there are too many to test. */
  pairs: Pair[];
}

/** Ranks and tests a table that has no gaps. */
export function rankMethods(table: ScoreTable, settings: RankingSettings, maxPairs: number): Ranking {
  const { methods, datasets, values } = table;
  // Rank 1 goes to the smallest value.
  const sign = (settings.bestRank === 'highest') === table.higherIsBetter ? 1 : -1;
  const ranks = datasets.map((_, dataset) => midRanks(values.map((row) => sign * row[dataset])));
  const standings = methods.map(
    (name, method): Standing => ({ name, rank: mean(ranks.map((row) => row[method])), mean: mean(values[method]) }),
  );

  const baseline = settings.baseline === undefined ? -1 : methods.indexOf(settings.baseline);
  if (baseline >= 0) {
    const others = [...methods.keys()].filter((method) => method !== baseline);
    const couples = others.map((method): [number, number] => [method, baseline]);
    const contrasts = contrastFamily(table, couples, { ...settings, rope: settings.brief ? undefined : settings.rope });
    for (const [index, method] of others.entries()) standings[method].versusBaseline = contrasts[index];
  }

  const ordered = standings.toSorted((a, b) => (settings.bestRank === 'lowest' ? a.rank - b.rank : b.rank - a.rank));
  const order = ordered.map(({ name }) => name);
  const ranking: Ranking = { datasets, standings, order, test: testFor(table), groups: [], pairs: [] };
  if (settings.brief || methods.length < 2) return ranking;

  if (datasets.length >= 2) {
    const critical = criticalDifference(methods.length, datasets.length, settings.alpha);
    const orderedRanks = ordered.map(({ rank }) => rank);
    const groups = indistinctRuns(orderedRanks, critical).map(([first, last]) => order.slice(first, last + 1));
    Object.assign(ranking, friedman(ranks), { criticalDifference: critical, groups });
  }
  if ((methods.length * (methods.length - 1)) / 2 <= maxPairs) ranking.pairs = allPairs(table, ranking, settings);
  return ranking;
}

function allPairs(table: ScoreTable, ranking: Ranking, { alpha, correction }: RankingSettings): Pair[] {
  const { standings, criticalDifference: critical } = ranking;
  const indices = [...standings.keys()];
  const couples = indices.flatMap((a) => indices.slice(a + 1).map((b): [number, number] => [a, b]));
  return contrastFamily(table, couples, { alpha, correction, marks: 'two-sided' }).map((contrast, index) => {
    const [a, b] = couples[index];
    const gap = Math.abs(standings[a].rank - standings[b].rank);
    return { ...contrast, differsByNemenyi: critical === undefined ? undefined : gap > critical };
  });
}
