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

/** A row for each selector; mean rank, mean and mark for each measure. */
export function rankTable({ manifest, measures }: Analysis): TextTable {
  const columns: Column[] = [{ title: 'selector', isText: true }];
  const rows: (string | Cell)[][] = manifest.selectors.map(({ label }) => [selectorCell(measures[0], label)]);
  const counts = measures.map(({ datasets }) => datasets.length);
  const sameDatasets = counts.every((count) => count === counts[0]);
  for (const measure of measures) {
    const { kind, standings, order } = measure;
    const group = sameDatasets ? measure.title : `${measure.title} (${measure.datasets.length})`;
    const hasMarks = isQuality(measure) && standings.some(({ versusBaseline }) => versusBaseline);
    columns.push({ title: 'rank', group }, { title: kind === 'time' ? 's' : 'mean', group });
    if (hasMarks) columns.push({ title: '', group, isText: true });
    const byName = new Map(standings.map((standing) => [standing.name, standing]));
    const [best, worst] = [order[0], order[order.length - 1]].map((name) => byName.get(name)?.rank);
    for (const [index, { label }] of manifest.selectors.entries()) {
      const standing = byName.get(label);
      if (standing) {
        const bold = standing.rank === best && best !== worst;
        rows[index].push({ text: fixed(standing.rank), bold }, formatMean(measure, standing.mean));
      } else rows[index].push('', '');
      if (hasMarks) rows[index].push(standing?.versusBaseline?.mark ?? '');
    }
  }
  const scope = sameDatasets ? counted(counts[0], 'dataset') : 'the number of datasets in brackets';
  const quality = measures.filter(isQuality);
  const caption = [
    `Mean rank (${rankDirection(manifest.analysis)}) and mean (%) of compression and of ${metricName(manifest.analysis)}, over ${scope}.`,
    marksLegend(quality, manifest.analysis),
  ];
  return { kind: 'table', name: 'ranks', files: ['ranks.csv'], caption: caption.join(' ').trim(), columns, rows };
}
