import type { Verdict } from '../analysis/contrasts.ts';
import type { Ranking, RankingSettings } from '../analysis/ranking.ts';
import type { Figure, Subject } from './document.ts';
import { COLOURS, type Drawing, FONT_SIZE, TITLE_SIZE } from './figures/drawing.ts';
import { addLegend } from './figures/legend.ts';
import { distinctLabels, labelOf, textWidth } from './figures/text.ts';
import { pClause } from './format.ts';
import { describeTest } from './notes.ts';

const LOOKS: Record<Verdict, { name: string; fill: string; ink: string }> = {
  better: { name: 'row significantly better', fill: COLOURS.blue, ink: COLOURS.white },
  worse: { name: 'row significantly worse', fill: COLOURS.orange, ink: COLOURS.ink },
  'not-significant': { name: 'no significant difference', fill: '#e4e4e4', ink: COLOURS.ink },
  untestable: { name: 'too few datasets to test', fill: '#f6f3ea', ink: COLOURS.ink },
};
const MIRRORED: Partial<Record<Verdict, Verdict>> = { better: 'worse', worse: 'better' };
const MIN_WIDTH = 420;

export interface DifferenceFormat {
  /** As in `mean accuracy, in points`. */
  unit: string;
  text(difference: number): string;
}

/** Every pair of methods, in the order of their ranks. Needs a ranking that has pairs. */
export function heatMapDrawing(subject: string, { order, pairs }: Ranking, format: DifferenceFormat): Drawing {
  const indexOf = new Map(order.map((name, index) => [name, index]));
  const cells = pairs.flatMap(({ a, b, verdict, difference, adjustedP }) => [
    { row: a, column: b, verdict, adjustedP, text: format.text(difference) },
    { row: b, column: a, verdict: MIRRORED[verdict] ?? verdict, adjustedP, text: format.text(-difference) },
  ]);
  const size = order.length > 12 ? 9 : FONT_SIZE;
  const widest = (texts: string[], fontSize: number) =>
    Math.ceil(Math.max(...[...new Set(texts)].map((text) => textWidth(text, fontSize))));
  const cellWidth =
    widest(
      cells.map(({ text }) => text),
      size,
    ) + (order.length > 12 ? 5 : 22);
  const cellHeight = order.length > 12 ? 17 : 26;

  const boxes: Drawing['boxes'] = [];
  const texts: Drawing['texts'] = [];
  for (const { row, column, verdict, adjustedP, text } of cells) {
    const x = cellWidth * (indexOf.get(column) as number);
    const y = cellHeight * (indexOf.get(row) as number);
    const tip = [`${row} minus ${column}: ${text}`, ...(Number.isNaN(adjustedP) ? [] : [pClause(adjustedP)])];
    boxes.push({ x, y, x2: x + cellWidth - 1, y2: y + cellHeight - 1, colour: LOOKS[verdict].fill, tip });
    texts.push({
      x: x + (cellWidth - 1) / 2,
      y: y + cellHeight / 2,
      text,
      size,
      align: 'center',
      colour: LOOKS[verdict].ink,
    });
  }
  const labels = distinctLabels(order);
  for (const [index, text] of labels.entries()) {
    texts.push({ x: -6, y: cellHeight * (index + 0.5), text, align: 'right' });
    texts.push({ x: cellWidth * (index + 0.5) - 3, y: -8, text, angle: -45 });
  }

  const width = cellWidth * order.length;
  const left = widest(labels, FONT_SIZE) + 18;
  const slant = Math.ceil(widest(labels, FONT_SIZE) * Math.SQRT1_2);
  const title = `${labelOf(subject)}: row minus column, ${format.unit}`;
  const right = Math.max(slant, Math.max(MIN_WIDTH, widest([title], TITLE_SIZE) + 24) - left - width);
  const margin = { left, top: slant + 46, right, bottom: 12 };
  texts.push({ x: 12 - left, y: 16 - margin.top, text: title, size: TITLE_SIZE });
  const drawing = { width, height: cellHeight * order.length, margin, boxes, texts };
  const shown = new Set<string>(cells.map(({ verdict }) => verdict));
  addLegend(
    drawing,
    Object.entries(LOOKS).flatMap(([verdict, look]) => (shown.has(verdict) ? [look] : [])),
  );
  return drawing;
}

export function heatMapFigure(
  { name, title: subject }: Subject,
  ranking: Ranking,
  settings: RankingSettings,
  format: DifferenceFormat,
): Figure {
  const caption = `All pairs for ${subject}, the best rank first. Colours show the tests (${describeTest(ranking.test, settings)}) with all pairs as one family, so they may differ from the marks against the baseline.`;
  return { kind: 'figure', name: `pairs ${name}`, caption, drawing: heatMapDrawing(subject, ranking, format) };
}
