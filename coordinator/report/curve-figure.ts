import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import type { Measure } from '../analysis/analyse.ts';
import type { Curves } from '../analysis/curves.ts';
import type { Figure } from './document.ts';
import { COLOURS } from './figures/drawing.ts';
import { type Line, lineChart } from './figures/line-chart.ts';
import { scatterFigure } from './figures/scatter.ts';
import { metricName } from './format.ts';
import { profileId } from './profiles.ts';
import { meanAxis, titleOf } from './trade-off-figures.ts';

/** Budgets that span this factor would crowd the left edge of a linear axis. */
const LOG_SPAN = 15;

export function curveFigure(measure: Measure, { lines }: Curves, settings: AnalysisSettings): Figure {
  const { series, paths, note } = lineChart(
    lines.map(
      ({ name, isRandom, points }): Line => ({
        name,
        isReference: isRandom,
        points: points.map(({ selector, kept, mean, error }) => ({
          x: 100 * kept,
          y: 100 * mean,
          error: error === undefined ? undefined : 100 * error,
          tip: [selector],
          link: profileId(measure, selector),
        })),
      }),
    ),
  );
  const full = measure.tradeOffs.find(({ role }) => role === 'no-selection');
  if (full) {
    const points = [-Infinity, Infinity].map((x) => ({ x, y: 100 * full.mean }));
    paths.push({ name: 'all rows', stroke: { colour: COLOURS.ink, dash: [1, 2] }, points });
  }
  const kept = lines.flatMap(({ points }) => points.map((point) => point.kept));
  const caption = [
    `Mean ${metricName(settings)} for ${measure.title} against the rows kept, with a line through each method's budgets.`,
    paths.some(({ band }) => band) &&
      `A band is one standard error over the ${measure.datasets.length > 1 ? 'datasets' : 'folds'}, after taking out how hard each is for all selectors.`,
    note,
  ];
  return scatterFigure({
    name: `curves ${measure.name}`,
    title: titleOf(measure),
    caption: caption.filter(Boolean).join(' '),
    x: {
      title: 'Rows kept (%)',
      log: Math.min(...kept) > 0 && Math.max(...kept) >= LOG_SPAN * Math.min(...kept),
      limits: [0, 100],
    },
    y: { ...meanAxis(settings), alsoCovers: full && [100 * full.mean] },
    series,
    paths,
  });
}
