// A study with label noise: each level by itself, and the levels side by side.

import { counted } from '../../shared/wording.ts';
import { type Analysis, isQuality, type Measure, type RunAnalysis } from '../analysis/analyse.ts';
import { mean, sum } from '../statistics/sums.ts';
import { type Block, type Figure, folded, type Section, section, type TextTable } from './document.ts';
import { withFootnote } from './figures/legend.ts';
import { lineChart } from './figures/line-chart.ts';
import { scatterFigure } from './figures/scatter.ts';
import { findings, leadingMeasure } from './findings.ts';
import { capitalised, metricName, noiseName, significant } from './format.ts';
import { marksLegend } from './notes.ts';
import { profileId } from './profiles.ts';
import {
  REMOVAL_LEGEND,
  rankDirection,
  removalColumns,
  scopedTitles,
  selectorRows,
  standingColumns,
} from './rank-table.ts';
import { meanAxis, titleOf } from './trade-off-figures.ts';

/** Tables and figures travel without the page, so each says its level, and its file's name does. */
export function atLevel<Kind extends Block>(block: Kind, { noise }: Analysis): Kind {
  if (noise === undefined) return block;
  const note = `With ${noiseName(noise)}.`;
  const stamped = (part: Block): Block => {
    if (typeof part === 'string') return part;
    if (part.kind === 'section') return { ...part, blocks: part.blocks.map(stamped) };
    if (part.kind !== 'table' && part.kind !== 'figure') return part;
    const labels = { name: `noise ${significant(100 * noise, 12)} ${part.name}`, caption: `${note} ${part.caption}` };
    if (part.kind === 'figure') return { ...part, ...labels, drawing: withFootnote(part.drawing, note) };
    return { ...part, ...labels, name: part.name && labels.name };
  };
  return stamped(block) as Kind;
}

/** One measure at each level where it has results and averages the same classifiers. */
function acrossLevels(
  levels: Analysis[],
  { name, kind, classifiers }: Measure,
): { level: Analysis; measure: Measure }[] {
  return levels.flatMap((level) =>
    level.measures
      .filter((other) => other.kind === kind && other.name === name && other.order.length > 0)
      .filter((other) => other.classifiers.join() === classifiers.join())
      .map((measure) => ({ level, measure })),
  );
}

/** Each point of a line is a mean over the same datasets. Nothing without two levels that share some. */
function noiseFigure(levels: Analysis[], subject: Measure): Figure[] {
  const settings = levels[0].manifest.analysis;
  const measures = acrossLevels(levels, subject)
    .map(({ measure }) => measure)
    .sort((a, b) => (a.noise ?? 0) - (b.noise ?? 0));
  const datasets = subject.datasets.filter((name) => measures.every((measure) => measure.datasets.includes(name)));
  const selectors = subject.tradeOffs.filter(({ name }) => measures.every(({ order }) => order.includes(name)));
  if (measures.length < 2 || datasets.length === 0 || selectors.length === 0) return [];
  const shared = new Set(datasets);
  const lines = selectors.map(({ name, role }) => ({
    name,
    isReference: role === 'no-selection',
    points: measures.map((measure) => {
      const scores = measure.values[measure.standings.findIndex((standing) => standing.name === name)];
      const y = 100 * mean(scores.filter((_, index) => shared.has(measure.datasets[index])));
      return { x: 100 * (measure.noise ?? 0), y, tip: [name], link: profileId(measure, name) };
    }),
  }));
  const height = ({ points }: (typeof lines)[number]) => sum(points.map(({ y }) => y));
  const { note, ...marks } = lineChart(lines.sort((a, b) => height(b) - height(a)));
  const caption = `Mean ${metricName(settings)} for ${subject.title} against the share of training labels that were changed, over ${counted(datasets.length, 'dataset')}. ${note}`;
  const axes = { x: { title: 'Label noise (%)', limits: [0, 100] as [number, number] }, y: meanAxis(settings) };
  const title = titleOf({ ...subject, datasets });
  return [scatterFigure({ name: `noise ${subject.name}`, title, caption: caption.trim(), ...axes, ...marks })];
}

function noiseTable(levels: Analysis[], subject: Measure): TextTable {
  const settings = levels[0].manifest.analysis;
  const parts = acrossLevels(levels, subject);
  const measures = parts.map(({ measure }) => measure);
  const { titles, scope } = scopedTitles(
    measures,
    measures.map(({ noise = 0 }) => noiseName(noise)),
  );
  const sets = parts.flatMap(({ level, measure }, index) => [
    standingColumns(measure, titles[index]),
    ...removalColumns(level, titles[index]),
  ]);
  const caption = [
    `Mean rank (${rankDirection(settings)}) and mean ${metricName(settings)} (%) for ${subject.title} at each level of noise, over ${scope}.`,
    marksLegend(measures, settings),
    REMOVAL_LEGEND,
  ];
  return {
    kind: 'table',
    name: `noise ${subject.name}`,
    files: ['ranks.csv'],
    caption: caption.filter(Boolean).join(' '),
    ...selectorRows(parts[parts.length - 1].level, sets),
  };
}

/** The findings over all levels, and then each level's own `sectionsOf`. */
export function noiseSections({ levels }: RunAnalysis, sectionsOf: (level: Analysis) => Section[]): Section[] {
  const own = (level: Analysis) => sectionsOf(level).map((part) => atLevel(part, level));
  if (levels.length === 1) return own(levels[0]);
  const leading = levels.map(leadingMeasure).find(Boolean);
  const others =
    levels.find(leadingMeasure)?.measures.filter((measure) => isQuality(measure) && measure !== leading) ?? [];
  const byClassifier = others.flatMap((measure) => noiseFigure(levels, measure));
  const overview: Block[] = [
    { kind: 'list', items: levels.flatMap((level) => findings(level).headlines) },
    ...(leading ? [...noiseFigure(levels, leading), noiseTable(levels, leading)] : []),
    ...(byClassifier.length > 0 ? [folded('Each classifier', byClassifier)] : []),
  ];
  const ofLevels = levels.map((level) => {
    const [first, ...rest] = own(level);
    const title = capitalised(noiseName(level.noise ?? 0));
    return section(title, [...first.blocks, ...rest.map((part) => ({ ...part, folded: true }))]);
  });
  return [section('Findings', overview), ...ofLevels];
}
