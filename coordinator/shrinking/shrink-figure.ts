import { COLOURS, type Drawing, distinctMarker } from '../report/figures/drawing.ts';
import { type Path, scatterFigure } from '../report/figures/scatter.ts';
import { labelOf } from '../report/figures/text.ts';
import { metricName, points } from '../report/format.ts';
import type { LossCurve, ShrinkResult } from './result.ts';

/** Tiny sets lose so much that the limit would not be told from 0. */
const LOSSES_SHOWN = 8;

/** Loss against size. Of several metrics, each point shows the one that comes nearest to the limit. */
export function shrinkDrawing(result: ShrinkResult): Drawing {
  const { curves, maxLoss, rows, outcome, positive } = result;
  const worstOf = ({ rows: x, losses }: LossCurve['points'][number]) => ({
    x,
    ...losses.reduce((worst, loss) => (loss.high > worst.high ? loss : worst)),
  });
  const cutOff = LOSSES_SHOWN * Math.max(maxLoss ?? 1, ...result.losses.map(({ loss }) => loss));
  const methods = [...new Set(curves.map(({ selector }) => selector))];
  const lines = curves.map(({ selector, searching, points: tried }) => ({
    name: searching ? `${selector}, in the search` : selector,
    marker: { ...distinctMarker(methods.indexOf(selector)), hollow: searching },
    shown: tried.map(worstOf).filter(({ loss }) => loss <= cutOff),
  }));
  const paths = lines.map(({ marker: { colour, hollow }, shown }): Path => {
    const edge = (end: 'low' | 'loss' | 'high') => shown.map((point) => ({ x: point.x, y: point[end] }));
    if (hollow) return { stroke: { colour, width: 0.5 }, points: edge('loss') };
    return { stroke: { colour, width: 2 }, points: edge('loss'), band: [...edge('high'), ...edge('low').reverse()] };
  });
  const ends = [-Infinity, Infinity];
  if (maxLoss !== undefined)
    paths.push({
      name: 'limit',
      stroke: { colour: COLOURS.ink, dash: [4, 3] },
      points: ends.map((x) => ({ x, y: maxLoss })),
    });
  if (outcome === 'shrunk') {
    const stroke = { colour: COLOURS.ink, dash: [1, 2] };
    paths.push({ name: 'kept', stroke, points: ends.map((y) => ({ x: rows.length, y })) });
  }
  const metrics = result.losses.map(({ metric }) => metricName({ metric, positive })).join(' or ');
  return scatterFigure({
    name: 'shrink',
    caption: '',
    title: `What ${labelOf(result.classifier)} loses, with ${points(result.confidence, 0)}% intervals`,
    x: { title: 'Rows kept', log: true },
    y: {
      title: `Loss of ${metrics} (points)`,
      alsoCovers: [0, maxLoss ?? 0, ...result.losses.flatMap(({ low, high }) => [low, high])],
    },
    series: lines
      .map(({ name, marker }, index) => ({ name, marker, points: paths[index].points }))
      .filter((series) => series.points.length > 0),
    paths: paths.filter((path) => path.points.length > 0),
  }).drawing;
}
