import type { AnalysisSettings } from '../../../shared/study/analysis-settings.ts';
import type { Measure } from '../../analysis/analyse.ts';
import type { Curve, CurvePoint } from '../../analysis/curves.ts';
import type { Figure } from '../document.ts';
import { metricName } from '../format.ts';
import { COLOURS, distinctMarker, type Marker } from './drawing.ts';
import { type Path, scatterFigure } from './scatter.ts';
import { distinctLabels } from './text.ts';
import { meanAxis, titleOf } from './trade-off-figures.ts';

/** Budgets that span this factor would crowd the left edge of a linear axis. */
const LOG_SPAN = 15;
const RANDOM_MARKER: Marker = { shape: 'triangle-up', colour: COLOURS.grey, hollow: true };

const pointOf = ({ kept, mean }: CurvePoint, shift = 0) => ({ x: 100 * kept, y: 100 * (mean + shift) });

export function curveFigure(measure: Measure, lines: Curve[], settings: AnalysisSettings): Figure {
  const names = distinctLabels(lines.map(({ name }) => name));
  const methods = lines.filter(({ isRandom }) => !isRandom);
  const random = lines.find(({ isRandom }) => isRandom);
  const markers = lines.map((line) =>
    line === random
      ? RANDOM_MARKER
      : distinctMarker(line.isRandom ? methods.length + lines.indexOf(line) : methods.indexOf(line)),
  );
  const paths = lines.map(({ points, isRandom }, index): Path => {
    const edge = (sign: number) => points.map((point) => pointOf(point, sign * (point.error ?? 0)));
    const stroke = { colour: markers[index].colour, width: 1.5, dash: isRandom ? [4, 3] : undefined };
    return { stroke, points: edge(0), band: [...edge(1), ...edge(-1).reverse()] };
  });
  const full = measure.tradeOffs.find(({ role }) => role === 'no-selection');
  if (full) {
    const points = [-Infinity, Infinity].map((x) => ({ x, y: 100 * full.mean }));
    paths.push({ name: 'all rows', stroke: { colour: COLOURS.ink, dash: [1, 2] }, points });
  }
  const kept = lines.flatMap(({ points }) => points.map((point) => point.kept));
  const hasBands = lines[0].points[0].error !== undefined;
  const units = measure.datasets.length > 1 ? 'datasets' : 'folds';
  return scatterFigure({
    name: `curves ${measure.name}`,
    title: titleOf(measure),
    caption: `Mean ${metricName(settings)} for ${measure.title} against the rows kept, with a line through each method's budgets.${hasBands ? ` A band is one standard error over the ${units}, after taking out how hard each is for all selectors.` : ''}`,
    x: {
      title: 'Rows kept (%)',
      log: Math.min(...kept) > 0 && Math.max(...kept) >= LOG_SPAN * Math.min(...kept),
      limits: [0, 100],
    },
    y: { ...meanAxis(settings), alsoCovers: full && [100 * full.mean] },
    series: lines.map(({ points }, index) => ({
      name: names[index],
      marker: markers[index],
      points: points.map((point) => pointOf(point)),
    })),
    paths,
  });
}
