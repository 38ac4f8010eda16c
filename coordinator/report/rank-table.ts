import { counted } from '../../shared/wording.ts';
import { type Analysis, isQuality, type Measure } from '../analysis/analyse.ts';
import type { RankingSettings } from '../analysis/ranking.ts';
import type { Cell, Column, TextTable } from './document.ts';
import { fixed, metricName, points, significant } from './format.ts';
import { marksLegend } from './notes.ts';
import { selectorCell } from './profiles.ts';

export function formatMean({ kind }: Measure, value: number): string {
  return kind === 'time' ? significant(value) : points(value);
}

export function rankDirection({ bestRank }: Pick<RankingSettings, 'bestRank'>): string {
  return bestRank === 'lowest' ? '1 is best' : 'the highest is best';
}

/** Some columns of a table that has a row for each selector. */
export interface ColumnSet {
  columns: Column[];
  cellsOf(selector: string): (string | Cell)[];
}

/** Mean rank, mean and mark. */
export function standingColumns(measure: Measure, group: string): ColumnSet {
  const { kind, standings, order } = measure;
  const hasMarks = isQuality(measure) && standings.some(({ versusBaseline }) => versusBaseline);
  const titles = ['rank', kind === 'time' ? 's' : 'mean', ...(hasMarks ? [''] : [])];
  const byName = new Map(standings.map((standing) => [standing.name, standing]));
  const [best, worst] = [order[0], order[order.length - 1]].map((name) => byName.get(name)?.rank);
  return {
    columns: titles.map((title) => ({ title, group, isText: title === '' })),
    cellsOf(selector) {
      const standing = byName.get(selector);
      if (!standing) return titles.map(() => '');
      const rank = { text: fixed(standing.rank), bold: standing.rank === best && best !== worst };
      return [rank, formatMean(measure, standing.mean), ...(hasMarks ? [standing.versusBaseline?.mark ?? ''] : [])];
    },
  };
}

export const REMOVAL_LEGEND =
  'Precision: the share (%) of the removed rows whose label was changed; by chance, it is the level of noise. Recall: the share of the changed rows that was removed.';

/** Nothing without noise. */
export function removalColumns({ measures }: Analysis, group: string): ColumnSet[] {
  const { standings, removals } = measures[0];
  const parts = ['precision', 'recall'] as const;
  const cellsOf = (selector: string) => {
    const removal = removals?.[standings.findIndex(({ name }) => name === selector)];
    return parts.map((part) => (removal?.[part] === undefined ? '' : points(removal[part])));
  };
  return removals ? [{ columns: parts.map((title) => ({ title, group })), cellsOf }] : [];
}

export function selectorRows(level: Analysis, sets: ColumnSet[]): Pick<TextTable, 'columns' | 'rows'> {
  return {
    columns: [{ title: 'selector', isText: true }, ...sets.flatMap(({ columns }) => columns)],
    rows: level.manifest.selectors.map(({ label }) => [
      selectorCell(level, label),
      ...sets.flatMap(({ cellsOf }) => cellsOf(label)),
    ]),
  };
}

/** Headings for some measures, which say over how many datasets each is unless the scope says it for all. */
export function scopedTitles(measures: Measure[], titles: string[]): { titles: string[]; scope: string } {
  const counts = measures.map(({ datasets }) => datasets.length);
  if (new Set(counts).size === 1) return { titles, scope: counted(counts[0], 'dataset') };
  return {
    titles: titles.map((title, index) => `${title} (${counts[index]})`),
    scope: 'the number of datasets in brackets',
  };
}

/** A row for each selector; mean rank, mean and mark for each measure. */
export function rankTable(analysis: Analysis): TextTable {
  const { manifest, measures, noise } = analysis;
  const { titles, scope } = scopedTitles(
    measures,
    measures.map(({ title }) => title),
  );
  const sets = measures.map((measure, index) => standingColumns(measure, titles[index]));
  const caption = [
    `Mean rank (${rankDirection(manifest.analysis)}) and mean (%) of compression and of ${metricName(manifest.analysis)}, over ${scope}.`,
    marksLegend(measures.filter(isQuality), manifest.analysis),
    noise && REMOVAL_LEGEND,
  ];
  return {
    kind: 'table',
    name: 'ranks',
    files: ['ranks.csv'],
    caption: caption.filter(Boolean).join(' '),
    ...selectorRows(analysis, [...sets, ...removalColumns(analysis, 'changed rows')]),
  };
}
