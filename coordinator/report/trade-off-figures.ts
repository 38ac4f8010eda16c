import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import type { Measure, TradeOff } from '../analysis/analyse.ts';
import { describeLoss } from './class-notes.ts';
import type { Figure } from './document.ts';
import { COLOURS, type Marker, type Point } from './figures/drawing.ts';
import type { Axis } from './figures/scale.ts';
import { MAX_LABELS, type Path, type Series, scatterFigure } from './figures/scatter.ts';
import { labelOf } from './figures/text.ts';
import { metricName } from './format.ts';
import { profileId } from './profiles.ts';
import { rankDirection } from './rank-table.ts';

type Quality = 'mean' | 'rank';

/** The clock cannot be trusted below this. */
const SHORTEST_SECONDS = 1e-6;

const MARKERS = {
  'no selection': { shape: 'square', colour: COLOURS.ink },
  'random sample': { shape: 'triangle-up', colour: COLOURS.grey },
  'matched random sample': { shape: 'triangle-down', colour: COLOURS.grey, hollow: true },
  'on the Pareto front': { shape: 'diamond', colour: COLOURS.vermilion, size: 75 },
  'other selector': { shape: 'circle', colour: COLOURS.blue },
  'loses a class': { shape: 'cross', colour: COLOURS.purple },
  'dominated by random sampling': { shape: 'circle', colour: COLOURS.blue, hollow: true },
} satisfies Record<string, Marker>;

function kindOf({ role, onFront, versusRandom, lostClass }: TradeOff, quality: Quality): keyof typeof MARKERS {
  if (role === 'no-selection') return 'no selection';
  if (role === 'random') return 'random sample';
  if (role === 'control') return 'matched random sample';
  if (versusRandom?.[quality] === 'dominated') return 'dominated by random sampling';
  if (lostClass) return 'loses a class';
  return onFront[quality] ? 'on the Pareto front' : 'other selector';
}

function seriesOf(
  { tradeOffs, noise }: Pick<Measure, 'tradeOffs' | 'noise'>,
  quality: Quality,
  pointOf: (tradeOff: TradeOff) => Point,
): Series[] {
  const labelsAll = tradeOffs.length <= MAX_LABELS;
  return Object.entries(MARKERS).map(([name, marker]) => ({
    name,
    marker,
    points: tradeOffs
      .filter((tradeOff) => kindOf(tradeOff, quality) === name)
      .map((tradeOff) => {
        const isNotable = tradeOff.onFront[quality] || tradeOff.role === 'no-selection';
        return {
          ...pointOf(tradeOff),
          label: labelsAll || isNotable ? tradeOff.name : undefined,
          tip: [tradeOff.name, ...(tradeOff.lostClass ? [`It ${describeLoss(tradeOff.lostClass)}.`] : [])],
          link: profileId({ noise }, tradeOff.name),
        };
      }),
  }));
}

export function meanAxis(settings: AnalysisSettings): Axis {
  return { title: `Mean ${metricName(settings)} (%)`, limits: [-100, 100] };
}

export function titleOf({ title, datasets }: Measure): string {
  return `${labelOf(title)}, ${counted(datasets.length, 'dataset')}`;
}

/** Compression against the mean score or the mean rank. Up and to the right is better. */
export function tradeOffFigure(measure: Measure, quality: Quality, settings: AnalysisSettings): Figure {
  const { tradeOffs } = measure;
  const reversed = quality === 'rank' && settings.bestRank === 'lowest';
  const pointOf = ({ compression, mean, rank }: TradeOff) => ({
    x: 100 * compression,
    y: quality === 'rank' ? rank : 100 * mean,
  });
  const bestFirst = (a: Point, b: Point) => (reversed ? a.y - b.y : b.y - a.y);
  const leftToRight = (some: TradeOff[]) => some.map(pointOf).sort((a, b) => a.x - b.x || bestFirst(a, b));

  const front = leftToRight(tradeOffs.filter(({ onFront }) => onFront[quality]));
  const paths: Path[] = [{ name: 'Pareto front', stroke: { colour: COLOURS.vermilion }, points: front }];
  const samples = leftToRight(tradeOffs.filter(({ role }) => role === 'random'));
  const last = samples.at(-1);
  if (last) {
    const points = [{ x: -Infinity, y: samples[0].y }, ...samples, { x: last.x, y: reversed ? Infinity : -Infinity }];
    paths.push({ name: 'random-sampling bound', stroke: { colour: COLOURS.grey, width: 1.2, dash: [2, 3] }, points });
  }

  const metric = metricName(settings);
  const rankAxis: Axis = {
    title: `Mean rank in ${metric} (${rankDirection(settings)})`,
    reversed,
    limits: [1, tradeOffs.length],
  };
  return scatterFigure({
    name: `compression-${quality} ${measure.name}`,
    title: titleOf(measure),
    caption: [
      `Compression against ${quality === 'rank' ? `mean rank in ${metric}` : `mean ${metric}`} for ${measure.title}. Up and to the right is better.`,
      last ? ' A selector on or under the dotted line does no better than a random sample.' : '',
      tradeOffs.length > MAX_LABELS
        ? ` With more than ${MAX_LABELS} selectors, only the Pareto front is labelled.`
        : '',
    ].join(''),
    x: { title: 'Compression (% of rows removed)', limits: [-Infinity, 100] },
    y: quality === 'rank' ? rankAxis : meanAxis(settings),
    series: seriesOf(measure, quality, pointOf),
    paths,
  });
}

/** Nothing where no selector was timed. */
export function timeFigure(measure: Measure, settings: AnalysisSettings): Figure | undefined {
  const timed = measure.tradeOffs.filter(({ seconds, role }) => seconds !== undefined && role !== 'no-selection');
  if (timed.length === 0) return undefined;
  const pointOf = ({ seconds = 0, mean }: TradeOff) => ({ x: Math.max(SHORTEST_SECONDS, seconds), y: 100 * mean });
  // The front and the bound belong to the compression plane, and would be misread in this one.
  const plain = timed.map((tradeOff) => ({
    ...tradeOff,
    onFront: { mean: false, rank: false },
    versusRandom: undefined,
  }));
  return scatterFigure({
    name: `time ${measure.name}`,
    title: titleOf(measure),
    caption: `Selection time, measured alone and uncached, against mean ${metricName(settings)} for ${measure.title}. Up and to the left is better.`,
    x: { title: 'Mean selection time per fold (s)', log: true },
    y: meanAxis(settings),
    series: seriesOf({ ...measure, tradeOffs: plain }, 'mean', pointOf).map((series) => ({
      ...series,
      name: series.name?.replace('other ', ''),
    })),
  });
}
