import { ticks } from 'd3-array';
import { counted } from '../../shared/wording.ts';
import type { Ranking, RankingSettings } from '../analysis/ranking.ts';
import type { Figure, Subject } from './document.ts';
import { COLOURS, type Drawing, FONT_SIZE, TITLE_SIZE } from './figures/drawing.ts';
import { distinctLabels, labelOf, textWidth } from './figures/text.ts';
import { fixed, pClause } from './format.ts';

const LANE_HEIGHT = 7;
const ROW_HEIGHT = 16;
const OVERHANG = 12;

/** Needs a ranking of at least two datasets and two methods. */
export function criticalDifferenceDrawing(subject: string, ranking: Ranking, settings: RankingSettings): Drawing {
  const { order, groups, datasets, criticalDifference = 0 } = ranking;
  const count = order.length;
  const width = count > 10 ? 520 : 360;
  const perRank = width / (count - 1);
  const xOf = (rank: number) => perRank * (settings.bestRank === 'lowest' ? rank - 1 : count - rank);
  const rankOf = new Map(ranking.standings.map(({ name, rank }) => [name, rank]));
  const xOfMethod = (name: string) => xOf(rankOf.get(name) as number);

  const lines: Drawing['lines'] = [];
  const markers: Drawing['markers'] = [];
  const texts: Drawing['texts'] = [];
  const line = (x: number, y: number, x2: number, y2: number, style = {}) =>
    lines.push({ x, y, x2, y2, colour: COLOURS.ink, ...style });

  line(0, 0, width, 0);
  const numbered = count <= 30 ? order.map((_, index) => index + 1) : [1, ...ticks(3, count, 12)];
  for (const rank of numbered) {
    line(xOf(rank), 0, xOf(rank), -5);
    texts.push({ x: xOf(rank), y: -13, text: String(rank), align: 'center' });
  }

  const laneEnds: number[] = [];
  const bars = groups.map((group) => {
    const xs = group.map(xOfMethod);
    const free = laneEnds.findIndex((end) => end + 10 < xs[0]);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = xs[xs.length - 1];
    return { xs, y: 12 + lane * LANE_HEIGHT };
  });

  const labels = distinctLabels(order);
  const leftCount = Math.ceil(count / 2);
  const firstRow = 18 + laneEnds.length * LANE_HEIGHT;
  const room = { left: 0, right: 0 };
  for (const [index, name] of order.entries()) {
    const side = index < leftCount ? 'left' : 'right';
    const y = firstRow + ROW_HEIGHT * (side === 'left' ? index : count - 1 - index);
    const end = side === 'left' ? -OVERHANG : width + OVERHANG;
    const style = { colour: COLOURS.grey, width: 0.8 };
    line(xOfMethod(name), 0, xOfMethod(name), y, style);
    line(xOfMethod(name), y, end, y, style);
    const rank = fixed(rankOf.get(name) as number);
    const text = side === 'left' ? `${labels[index]} (${rank})` : `(${rank}) ${labels[index]}`;
    texts.push({ x: end + (side === 'left' ? -4 : 4), y, text, align: side === 'left' ? 'right' : 'left' });
    room[side] = Math.max(room[side], Math.ceil(textWidth(text, FONT_SIZE)) + OVERHANG + 14);
  }
  // A bar ends exactly at its members: any overhang could touch a method that is not one.
  for (const { xs, y } of bars) {
    const ends = [xs[0], xs[xs.length - 1]];
    line(ends[0], y, ends[1], y, { colour: COLOURS.blue, width: 3 });
    if (ends[1] - ends[0] < 3) markers.push({ x: ends[0], y, shape: 'square', colour: COLOURS.blue, size: 6 });
  }

  const fits = criticalDifference <= count - 1;
  const length = Math.min(width, criticalDifference * perRank);
  line(0, -30, length, -30, fits ? {} : { dash: [4, 3] });
  for (const x of fits ? [0, length] : [0]) line(x, -33, x, -27);
  const beyond = fits ? '' : ', more than the whole scale';
  texts.push({
    x: 0,
    y: -42,
    text: `Critical difference ${fixed(criticalDifference, 3)} (alpha ${settings.alpha})${beyond}`,
  });
  const title = `${labelOf(subject)}: mean ranks over ${counted(datasets.length, 'dataset')}, Friedman ${pClause(ranking.friedman?.p ?? 1)}`;
  texts.push({ x: 12 - room.left, y: -64, text: title, size: TITLE_SIZE });
  room.right = Math.max(room.right, Math.ceil(textWidth(title, TITLE_SIZE)) + 24 - room.left - width);

  const height = firstRow + ROW_HEIGHT * (leftCount - 1);
  return { width, height, margin: { ...room, top: 80, bottom: 16 }, lines, markers, texts };
}

export function criticalDifferenceFigure(
  { name, title: subject }: Subject,
  ranking: Ranking,
  settings: RankingSettings,
): Figure {
  const caption = `Mean ranks for ${subject}, the best on the left. A bar joins those that Nemenyi's test cannot tell apart. That test looks at mean ranks alone, so it may leave open a pair that Wilcoxon's test separates.`;
  const drawing = criticalDifferenceDrawing(subject, ranking, settings);
  return { kind: 'figure', name: `critical-difference ${name}`, caption, drawing };
}
