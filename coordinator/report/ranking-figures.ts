import type { Ranking, RankingSettings } from '../analysis/ranking.ts';
import { criticalDifferenceFigure } from './critical-difference.ts';
import type { Block, Subject } from './document.ts';
import { type DifferenceFormat, heatMapFigure } from './heat-map.ts';

const MAX_IN_DIAGRAM = 60;
const MAX_IN_HEAT_MAP = 40;

/** The critical-difference diagram and the heat map, or the reason why one is missing. */
export function rankingFigures(
  subject: Subject,
  ranking: Ranking,
  settings: RankingSettings,
  format: DifferenceFormat,
): Block[] {
  const count = ranking.order.length;
  const blocks: Block[] = [];
  if (count > MAX_IN_DIAGRAM)
    blocks.push(`A critical-difference diagram is drawn for at most ${MAX_IN_DIAGRAM} methods.`);
  else if (ranking.friedman) blocks.push(criticalDifferenceFigure(subject, ranking, settings));
  if (count > MAX_IN_HEAT_MAP) blocks.push(`A heat map of all pairs is drawn for at most ${MAX_IN_HEAT_MAP} methods.`);
  else if (ranking.pairs.length > 0) blocks.push(heatMapFigure(subject, ranking, settings, format));
  return blocks;
}
