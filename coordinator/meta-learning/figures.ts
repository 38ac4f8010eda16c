import { counted } from '../../shared/wording.ts';
import type { Figure } from '../report/document.ts';
import { COLOURS, type Drawing, FONT_SIZE, type Point, TITLE_SIZE } from '../report/figures/drawing.ts';
import { type Series, scatterFigure } from '../report/figures/scatter.ts';
import { distinctLabels, labelOf, textWidth } from '../report/figures/text.ts';
import { capitalised, fixed, significant } from '../report/format.ts';
import type { Correlation } from '../statistics/correlation.ts';
import type { Relation } from './correlations.ts';
import type { Importances, MetaModel } from './meta-models.ts';

const NAMED_DATASETS = 5;
const MOST_BARS = 22;
const BAR = { pitch: 18, thickness: 12, length: 380 };
const FRACTION: [number, number] = [-1, 1];

/** The datasets around a line, with the names of the furthest. */
function aroundLine(points: (Point & { dataset: string })[], lineAt: (x: number) => number) {
  const distance = ({ x, y }: Point) => Math.abs(y - lineAt(x));
  const series: Series = {
    marker: { shape: 'circle', colour: COLOURS.blue, size: 36, opacity: 0.75 },
    points: points
      .toSorted((a, b) => distance(b) - distance(a))
      .map(({ x, y, dataset }, index) => ({ x, y, label: index < NAMED_DATASETS ? dataset : undefined })),
  };
  // A path is moved to the edge where it leaves the axes, which would bend it: it stays within the points' box.
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const slope = lineAt(1) - lineAt(0);
  const exits = [Math.min(...ys), Math.max(...ys)].map((y) => (y - lineAt(0)) / slope);
  const [from, to] = slope === 0 ? [-Infinity, Infinity] : exits.sort((a, b) => a - b);
  const ends = [Math.max(Math.min(...xs), from), Math.min(Math.max(...xs), to)];
  const line = ends[0] < ends[1] ? ends.map((x) => ({ x, y: lineAt(x) })) : [];
  return { series: [series], paths: [{ stroke: { colour: COLOURS.vermilion, width: 1.5 }, points: line }] };
}

export function relationFigure(relation: Relation, fit: Correlation, metric: string): Figure {
  const { selector, classifier } = relation;
  const points = relation.points.map(({ dataset, compression, score }) => ({ dataset, x: compression, y: score }));
  const training = relation.case === 'A' ? 'with no selection' : `after ${selector}`;
  return scatterFigure({
    name: `case-${relation.case}-${selector}-${classifier}`,
    title: `Case ${relation.case}: ${labelOf(selector)} and ${labelOf(classifier)}, r = ${fixed(fit.r, 3)}`,
    caption:
      `The compression of ${selector} against the ${metric} of ${classifier} ${training}, on ${counted(points.length, 'dataset')}. ` +
      'The line is the least-squares fit, and the datasets furthest from it are named.',
    x: { title: 'Compression', limits: [0, 1] },
    y: { title: capitalised(metric), limits: FRACTION },
    ...aroundLine(points, (x) => fit.intercept + fit.slope * x),
  });
}

export function estimateFigure({ set, classifier, estimates }: MetaModel, metric: string): Figure {
  const points = estimates.map(({ dataset, actual, estimate }) => ({ dataset, x: actual, y: estimate }));
  return scatterFigure({
    name: `estimates-${set}-${classifier}`,
    title: `${set}: estimates for ${labelOf(classifier)}`,
    caption: `The ${metric} of ${classifier} as estimated from ${set} for datasets held out, averaged over the repeats. On the line the estimate is exact.`,
    x: { title: `True ${metric}`, limits: FRACTION },
    y: { title: `Estimated ${metric}`, limits: FRACTION },
    ...aroundLine(points, (x) => x),
  });
}

export function importanceFigure({ set, features }: Importances): Figure {
  const labels = distinctLabels(features.map(({ name }) => name));
  const bars = features.slice(0, MOST_BARS).map(({ importance }, index) => ({
    name: labels[index],
    importance,
    length: importance > 0 ? (BAR.length * importance) / features[0].importance : 0,
    y: (index + 0.5) * BAR.pitch,
  }));
  const left = Math.ceil(Math.max(...bars.map(({ name }) => textWidth(name, FONT_SIZE)))) + 16;
  const drawing: Drawing = {
    width: BAR.length,
    height: bars.length * BAR.pitch,
    margin: { left, top: 32, right: 64, bottom: 12 },
    boxes: bars.map(({ length, y }) => ({
      x: 0,
      x2: length,
      y: y - BAR.thickness / 2,
      y2: y + BAR.thickness / 2,
      colour: COLOURS.blue,
    })),
    texts: [
      { x: 0, y: -18, text: `${set}: importance of the meta-features`, size: TITLE_SIZE },
      ...bars.flatMap(({ name, importance, length, y }) => [
        { x: -6, y, text: name, align: 'right' as const },
        { x: length + 4, y, text: significant(importance, 2), colour: COLOURS.grey },
      ]),
    ],
  };
  const shown = features.length > MOST_BARS ? ` The first ${MOST_BARS} of ${features.length} are shown.` : '';
  const caption = `Each feature's summed drop in squared error over a tree's split count, averaged over trees and classifiers.${shown}`;
  return { kind: 'figure', name: `importance-${set}`, caption, drawing };
}
