import { InputError, unknownName } from '../../shared/errors.ts';
import { settingsFrom, TEST_SETTINGS } from '../../shared/study/analysis-settings.ts';
import { type LeftOut, rankable } from './gaps.ts';
import { affordablePairs, type Ranking, type RankingSettings, rankMethods } from './ranking.ts';

export interface Scores {
  methods: string[];
  datasets: string[];
  /** A row for each dataset, with a score for each method. NaN, null or undefined where there is none. */
  scores: (number | null | undefined)[][];
}

export interface CompareOptions extends Partial<Omit<RankingSettings, 'brief'>> {
  lowerIsBetter?: boolean;
}

export interface Comparison extends Ranking {
  /** Each method's mean rank. */
  ranks: Record<string, number>;
  settings: RankingSettings & { lowerIsBetter: boolean };
  leftOut: LeftOut[];
}

function checkNames(kind: string, names: string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw new InputError(`two ${kind}s are named ${JSON.stringify(name)}`);
    seen.add(name);
  }
}

function checkInput({ methods, datasets, scores }: Scores, { baseline, alpha, rope }: RankingSettings): void {
  checkNames('method', methods);
  checkNames('dataset', datasets);
  if (scores.length !== datasets.length)
    throw new InputError(`there are ${datasets.length} datasets but ${scores.length} rows of scores`);
  for (const [index, row] of scores.entries()) {
    if (row.length !== methods.length || row.some((score) => !Number.isFinite(score ?? 0) && !Number.isNaN(score))) {
      throw new InputError(
        `dataset ${JSON.stringify(datasets[index])} needs ${methods.length} scores, each a finite number or missing`,
      );
    }
  }
  if (baseline !== undefined && !methods.includes(baseline))
    throw new InputError(unknownName('baseline', baseline, methods));
  if (!(alpha > 0 && alpha < 1)) throw new InputError('alpha must be above 0 and below 1');
  if (rope !== undefined && !(rope > 0)) throw new InputError('rope must be above 0');
  if (rope !== undefined && baseline === undefined)
    throw new InputError('the Bayesian test needs a baseline as well as a rope');
}

/** Ranks and tests anyone's table of scores. */
export function compareScores(table: Scores, options: CompareOptions = {}): Comparison {
  const { rope, lowerIsBetter = false } = options;
  const settings = { ...settingsFrom(TEST_SETTINGS, options), rope, lowerIsBetter };
  checkInput(table, settings);

  const { methods, datasets, scores } = table;
  const causes = methods.map((_, method) =>
    scores.map((row) => (Number.isFinite(row[method]) ? undefined : 'no score')),
  );
  const ranked = rankable('method', methods, datasets, causes);
  if (ranked.methods.length < 2)
    throw new InputError('a comparison needs two methods with scores on the same datasets');
  const ranking = rankMethods(
    {
      methods: ranked.methods.map((method) => methods[method]),
      datasets: ranked.datasets.map((dataset) => datasets[dataset]),
      values: ranked.methods.map((method) => ranked.datasets.map((dataset) => scores[dataset][method] as number)),
      higherIsBetter: !lowerIsBetter,
    },
    settings,
    affordablePairs(ranked.datasets.length, 1),
  );
  const ranks = Object.fromEntries(ranking.standings.map(({ name, rank }) => [name, rank]));
  return { ranks, ...ranking, settings, leftOut: ranked.leftOut };
}
