import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import { isQuality, type Measure, type TradeOff } from '../analysis/analyse.ts';
import type { Curves } from '../analysis/curves.ts';
import { dominatedIn } from './advice.ts';
import { curveFigure } from './curve-figure.ts';
import { datasetTables } from './dataset-tables.ts';
import { type Block, type Figure, folded, type TextTable } from './document.ts';
import { metricName, points, signed } from './format.ts';
import { describeTest, marksLegend } from './notes.ts';
import { selectorCell } from './profiles.ts';
import { formatMean, rankDirection } from './rank-table.ts';
import { contrastColumns, omnibusSentence, pairsTable, standingRows } from './ranking-blocks.ts';
import { rankingFigures } from './ranking-figures.ts';
import { timeFigure, tradeOffFigure } from './trade-off-figures.ts';

const MAX_PAIRS_SHOWN = 1000;

function subjectOf(measure: Measure, settings: AnalysisSettings): string {
  if (isQuality(measure)) return `${metricName(settings)} (%) of ${measure.title}`;
  return measure.kind === 'time' ? 'selection time (s)' : 'compression (%)';
}

function againstRandom(tradeOff: TradeOff): string {
  if (dominatedIn(tradeOff)) return `dominated ${dominatedIn(tradeOff)}`;
  return tradeOff.versusRandom?.mean ?? '';
}

function standingsTable(measure: Measure, settings: AnalysisSettings): TextTable {
  const { columns, rows } = standingRows(measure, 'selector', (value) => formatMean(measure, value), settings.baseline);
  for (const [index, name] of measure.order.entries()) rows[index][0] = selectorCell(measure, name);
  const notes = [
    `Mean rank (${rankDirection(settings)}) and mean ${subjectOf(measure, settings)} over ${counted(measure.datasets.length, 'dataset')}.`,
    marksLegend([measure], settings),
    columns.some(({ title }) => title === 'W/T/L') &&
      `W/T/L: ${measure.test === 'corrected-t' ? 'folds' : 'datasets'} won, tied and lost.`,
    columns.some(({ title }) => title === 'equal') &&
      'Probability: that the typical outcome is a gain of more than one point, a difference within one point, or a loss of more.',
  ];
  if (isQuality(measure)) {
    const hasLine = measure.tradeOffs.some(({ versusRandom }) => versusRandom);
    const titles = ['compression', 'Pareto front', ...(hasLine ? ['random sampling'] : [])];
    columns.push(...titles.map((title, index) => ({ title, group: 'trade-off', isText: index > 0 })));
    const byName = new Map(measure.tradeOffs.map((tradeOff) => [tradeOff.name, tradeOff]));
    for (const [index, name] of measure.order.entries()) {
      const tradeOff = byName.get(name) as TradeOff;
      const fronts = (['mean', 'rank'] as const).filter((way) => tradeOff.onFront[way]);
      rows[index].push(points(tradeOff.compression), fronts.join(', '), ...(hasLine ? [againstRandom(tradeOff)] : []));
    }
    notes.push(hasLine && 'Random sampling: above or under the line that joins the random samples, or beyond its end.');
  }
  return { kind: 'table', name: `tests ${measure.name}`, caption: notes.filter(Boolean).join(' '), columns, rows };
}

function controlsTable({ name, title, controls, test }: Measure, settings: AnalysisSettings): TextTable {
  const { columns, cellsOf } = contrastColumns(controls, points);
  return {
    kind: 'table',
    name: `controls ${name}`,
    caption: `Each selector against a control of exactly as many rows, for ${title} (${describeTest(test, settings)}): + the selector is better, - it is worse.`,
    columns: [{ title: 'selector', isText: true }, { title: 'control', isText: true }, ...columns],
    rows: controls.map((contrast) => [contrast.a, contrast.b, ...cellsOf(contrast)]),
  };
}

function allPairs(measure: Measure, settings: AnalysisSettings): Block {
  const { length } = measure.pairs;
  if (length > MAX_PAIRS_SHOWN) return `All ${length} pairs are in pairs.csv.`;
  return { ...pairsTable(measure, settings, (value) => formatMean(measure, value)), files: ['pairs.csv'] };
}

/** Nothing where no two curves can be compared. */
export function curveTable({ name, title, curves }: Measure, settings: AnalysisSettings): TextTable[] {
  if (!curves?.areas) return [];
  const { areas } = curves;
  const { budgets, baseline, datasets } = areas;
  const caption = [
    `Each method's budgets as one competitor: mean rank (${rankDirection(settings)}) and mean of the area under its curve of ${metricName(settings)} (%) for ${title}, over ${counted(datasets.length, 'dataset')}.`,
    `The area is taken at the budgets that all share (${budgets.join(', ')}), and divided by their range.`,
    marksLegend([areas], { ...settings, baseline }),
  ];
  const content = standingRows(areas, 'method', points, baseline);
  return [{ kind: 'table', name: `curves ${name}`, caption: caption.join(' ').trim(), ...content }];
}

/** The numbers behind the figure of the curves. */
function budgetTable(measure: Measure, { lines }: Curves, settings: AnalysisSettings): TextTable {
  const all = lines.flatMap((line) => line.points).sort((a, b) => a.size - b.size);
  const budgets = [...new Set(all.map(({ budget }) => budget))];
  return {
    kind: 'table',
    name: `budgets ${measure.name}`,
    caption: `Mean ${subjectOf(measure, settings)} at each budget, over ${counted(measure.datasets.length, 'dataset')}.`,
    columns: [{ title: 'method', isText: true }, ...budgets.map((title) => ({ title }))],
    rows: lines.map((line) => [
      line.name,
      ...budgets.map((budget) => {
        const point = line.points.find((other) => other.budget === budget);
        return point ? { ...selectorCell(measure, point.selector), text: points(point.mean) } : '';
      }),
    ]),
  };
}

/** The picture that says most about a measure. Nothing for one without selectors to compare. */
export function leadingFigure(measure: Measure, settings: AnalysisSettings): Figure[] {
  if (measure.curves?.areMain) return [curveFigure(measure, measure.curves, settings)];
  return measure.tradeOffs.length > 1 ? [tradeOffFigure(measure, 'mean', settings)] : [];
}

const differenceFormat = (settings: AnalysisSettings) => ({
  unit: `mean ${metricName(settings)} in points`,
  text: (gap: number) => signed(points(gap, 1)),
});

function curveBlocks(measure: Measure, settings: AnalysisSettings, withFigures: boolean): Block[] {
  if (!measure.curves) return [];
  const { areas, leftOut, areMain } = measure.curves;
  const subject = { name: `curves ${measure.name}`, title: `curves of ${measure.title}` };
  return [
    ...(withFigures && !areMain ? [curveFigure(measure, measure.curves, settings)] : []),
    ...curveTable(measure, settings),
    ...leftOut.map(({ name, reason }) => `The curve of ${name} is not ranked: it ${reason}.`),
    budgetTable(measure, measure.curves, settings),
    ...(areas && areMain && withFigures ? rankingFigures(subject, areas, settings, differenceFormat(settings)) : []),
  ];
}

function furtherFigures(measure: Measure, settings: AnalysisSettings): Block[] {
  const time = timeFigure(measure, settings);
  return [
    ...(measure.curves?.areMain ? [tradeOffFigure(measure, 'mean', settings)] : []),
    tradeOffFigure(measure, 'rank', settings),
    ...(time ? [time] : []),
    ...rankingFigures(measure, measure, settings, differenceFormat(settings)),
  ];
}

/** Everything about one measure that has results, but for its leading figure. */
export function measureBlocks(measure: Measure, settings: AnalysisSettings, withFigures: boolean): Block[] {
  const isCompared = measure.order.length > 1;
  const bySelector = [
    omnibusSentence(measure, settings),
    standingsTable(measure, settings),
    measure.controls.length > 0 && controlsTable(measure, settings),
    ...(withFigures && isCompared && isQuality(measure) ? furtherFigures(measure, settings) : []),
    isCompared &&
      (measure.pairs.length > 0
        ? folded('All pairs', [allPairs(measure, settings)])
        : 'There are too many selectors to test all pairs. Choose some with report --selectors.'),
    folded('Per dataset', datasetTables(measure, subjectOf(measure, settings), settings.baseline)),
  ].filter((block): block is Block => Boolean(block));
  const curves = curveBlocks(measure, settings, withFigures);
  if (measure.curves?.areMain && measure.curves.areas)
    return [...curves, folded('Each budget as a selector', bySelector)];
  return curves.length > 0 ? [...bySelector, folded('Budget curves', curves)] : bySelector;
}
