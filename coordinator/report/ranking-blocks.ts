// The parts of a report that any ranking has, whether it comes from a run or from a user's own scores.

import { counted } from '../../shared/wording.ts';
import type { Contrast } from '../analysis/contrasts.ts';
import type { Ranking, RankingSettings } from '../analysis/ranking.ts';
import type { Cell, Column, TextTable } from './document.ts';
import { chance, fixed, pClause, pValue, signed } from './format.ts';
import { describeTest } from './notes.ts';

/** Below this, the chi-square and F distributions are poor stand-ins for that of Friedman's statistic. */
const FEW_DATASETS = 5;

export type NumberFormat = (value: number) => string;

const pCell = (p: number): Cell => ({ text: pValue(p), value: Number.isNaN(p) ? undefined : p });

/** The columns that describe these contrasts, and the cells of one of them. */
export function contrastColumns(contrasts: (Contrast | undefined)[], format: NumberFormat, group?: string) {
  const hasPosterior = contrasts.some((contrast) => contrast?.posterior);
  const outcomes = hasPosterior ? (['better', 'equal', 'worse'] as const) : [];
  const columns: Column[] = [
    ...['difference', 'W/T/L', 'p', 'adjusted p'].map((title) => ({ title, group })),
    { title: 'mark', group, isText: true },
    ...outcomes.map((title) => ({ title, group: 'probability' })),
  ];
  function cellsOf(contrast: Contrast | undefined): (string | Cell)[] {
    if (!contrast) return columns.map(() => '');
    const { difference, wins, ties, losses, p, adjustedP, mark, posterior } = contrast;
    return [
      signed(format(difference)),
      { text: `${wins}/${ties}/${losses}`, value: wins - losses },
      pCell(p),
      pCell(adjustedP),
      mark,
      ...outcomes.map((outcome) => (posterior ? { text: chance(posterior[outcome]), value: posterior[outcome] } : '')),
    ];
  }
  return { columns, cellsOf };
}

/** A row for each method, the best first. */
export function standingRows(ranking: Ranking, noun: string, format: NumberFormat, baseline?: string) {
  const contrasts = ranking.standings.map(({ versusBaseline }) => versusBaseline);
  const against = contrasts.some(Boolean) ? contrastColumns(contrasts, format, `against ${baseline}`) : undefined;
  const byName = new Map(ranking.standings.map((standing) => [standing.name, standing]));
  const columns: Column[] = [
    { title: noun, isText: true },
    { title: 'rank' },
    { title: 'mean' },
    ...(against?.columns ?? []),
  ];
  const rows = ranking.order
    .flatMap((name) => byName.get(name) ?? [])
    .map(({ name, rank, mean, versusBaseline }) => [
      name,
      fixed(rank),
      format(mean),
      ...(against?.cellsOf(versusBaseline) ?? []),
    ]);
  return { columns, rows };
}

export function pairsTable(ranking: Ranking, settings: RankingSettings, format: NumberFormat): TextTable {
  const { columns, cellsOf } = contrastColumns(ranking.pairs, format);
  const nemenyi = ({ differsByNemenyi }: Ranking['pairs'][number]) =>
    differsByNemenyi === undefined ? '' : differsByNemenyi ? 'differ' : 'joined';
  return {
    kind: 'table',
    caption: `All pairs, a against b (${describeTest(ranking.test, settings)}). W/T/L: wins, ties and losses of a. Nemenyi: whether the mean ranks are further apart than the critical difference.`,
    columns: [
      { title: 'a', isText: true },
      { title: 'b', isText: true },
      ...columns,
      { title: 'Nemenyi', isText: true },
    ],
    rows: ranking.pairs.map((pair) => [pair.a, pair.b, ...cellsOf(pair), nemenyi(pair)]),
  };
}

/** Whether the methods differ at all. Empty with fewer than two of them. */
export function omnibusSentence(ranking: Ranking, { alpha }: RankingSettings): string {
  const { friedman, imanDavenport, criticalDifference = 0, datasets, order } = ranking;
  if (order.length < 2) return '';
  if (!friedman || !imanDavenport) return 'Nothing follows for other data: one dataset allows no test over all ranks.';
  const verdict = friedman.p <= alpha ? 'The ranks differ significantly' : 'The ranks do not differ significantly';
  const f = Number.isFinite(imanDavenport.statistic) ? fixed(imanDavenport.statistic) : 'infinite';
  const tests = `Friedman chi-square ${fixed(friedman.statistic)}, ${pClause(friedman.p)}; Iman-Davenport F ${f}, ${pClause(imanDavenport.p)}`;
  const opening =
    datasets.length < FEW_DATASETS
      ? `With only ${counted(datasets.length, 'dataset')}, the tests over all ranks are too rough to rely on`
      : verdict;
  return `${opening} (${tests}). Nemenyi's critical difference is ${fixed(criticalDifference, 3)}.`;
}
