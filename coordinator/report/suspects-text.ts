import type { SuspectsResult } from '../../shared/methods/suspects/ranking.ts';
import { counted } from '../../shared/wording.ts';
import { terminalText } from './terminal.ts';

/** Shows the first `shown` rows. */
export function suspectsText({ suspects, estimate, disputed, rows }: SuspectsResult, shown: number): string {
  const likely = suspects.filter(({ score }) => score > 0.5).length;
  const share = `${((100 * estimate) / rows).toFixed(1)}%`;
  const table = {
    kind: 'table' as const,
    caption: `${suspects.length > shown ? `The ${shown} most doubtful` : 'Doubtful'} labels; rows count from 0, and a score is the probability of a mistake.`,
    columns: [
      { title: 'row' },
      { title: 'label', isText: true },
      { title: 'suggested', isText: true },
      { title: 'score' },
    ],
    rows: suspects
      .slice(0, shown)
      .map(({ row, label, suggested, score }) => [`${row}`, label, suggested, score.toFixed(3)]),
  };
  const overlap = `The classifiers dispute ${counted(disputed - likely, 'other label')}, where classes overlap. Mistakes can hide among those, and make the estimate too low.`;
  return terminalText([
    ...(suspects.length > 0 ? [table] : []),
    `Estimated wrong: ${estimate} of ${counted(rows, 'label')} (${share}). More likely wrong than right: ${likely || 'none'}.`,
    ...(disputed - likely > Math.max(estimate, rows / 100) ? [overlap] : []),
  ]);
}
