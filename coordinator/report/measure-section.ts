import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import { isQuality, type Measure, type TradeOff } from '../analysis/analyse.ts';
import { difference } from '../statistics/ranks.ts';
import type { Block, Section, TextTable } from './document.ts';
import { rankingFigures } from './figures/ranking-figures.ts';
import { timeFigure, tradeOffFigure } from './figures/trade-off-figures.ts';
import { dominatedIn } from './findings.ts';
import { metricName, points, signed } from './format.ts';
import { describeLevel, marksLegend, TEST_NAMES } from './notes.ts';
import { formatMean, rankDirection } from './rank-table.ts';
import { contrastColumns, omnibusSentence, pairsTable, standingRows } from './ranking-blocks.ts';

const MAX_DETAIL = { columns: 60, cells: 10_000, pairs: 1000 };

function subjectOf(measure: Measure, settings: AnalysisSettings): string {
  if (isQuality(measure)) return `${metricName(settings)} (%) of ${measure.name}`;
  return measure.kind === 'time' ? 'selection time (s)' : 'compression (%)';
}

function againstRandom(tradeOff: TradeOff): string {
  if (dominatedIn(tradeOff)) return `dominated ${dominatedIn(tradeOff)}`;
  return tradeOff.versusRandom?.mean ?? '';
}

function standingsTable(measure: Measure, settings: AnalysisSettings): TextTable {
  const { columns, rows } = standingRows(measure, 'selector', (value) => formatMean(measure, value), settings.baseline);
  const notes = [
    `Mean rank (${rankDirection(settings)}) and mean ${subjectOf(measure, settings)} over ${counted(measure.datasets.length, 'dataset')}.`,
    marksLegend([measure], settings),
    columns.some(({ title }) => title === 'W/T/L') &&
      `W/T/L: ${measure.test === 'wilcoxon' ? 'datasets' : 'folds'} won, tied and lost.`,
    columns.some(({ title }) => title === 'equal') &&
      'Probability: that the typical outcome is a gain of more than one point, a difference within one point, or a loss of more.',
  ];
  if (isQuality(measure)) {
    const hasLine = measure.tradeOffs.some(({ versusRandom }) => versusRandom);
    const titles = ['compression', 'Pareto front', ...(hasLine ? ['random sampling'] : [])];
    columns.push(...titles.map((title, place) => ({ title, group: 'trade-off', isText: place > 0 })));
    const byName = new Map(measure.tradeOffs.map((tradeOff) => [tradeOff.name, tradeOff]));
    for (const [place, name] of measure.order.entries()) {
      const tradeOff = byName.get(name) as TradeOff;
      const fronts = (['mean', 'rank'] as const).filter((way) => tradeOff.onFront[way]);
      rows[place].push(points(tradeOff.compression), fronts.join(', '), ...(hasLine ? [againstRandom(tradeOff)] : []));
    }
    notes.push(hasLine && 'Random sampling: above or under the line that joins the random samples, or beyond its end.');
  }
  return { kind: 'table', name: `tests ${measure.name}`, caption: notes.filter(Boolean).join(' '), columns, rows };
}

function controlsTable({ name, controls, test }: Measure, settings: AnalysisSettings): TextTable {
  const { columns, cellsOf } = contrastColumns(controls, points);
  return {
    kind: 'table',
    name: `controls ${name}`,
    caption: `Each selector against a random sample of exactly as many rows, for ${name} (${TEST_NAMES[test]}, two-sided; ${describeLevel(settings)}): + the selector is better, - it is worse.`,
    columns: [{ title: 'selector', isText: true }, { title: 'control', isText: true }, ...columns],
    rows: controls.map((contrast) => [contrast.a, contrast.b, ...cellsOf(contrast)]),
  };
}

function allPairs(measure: Measure, settings: AnalysisSettings): Block {
  const { length } = measure.pairs;
  if (length > MAX_DETAIL.pairs) return `All ${length} pairs are in pairs.csv.`;
  return pairsTable(measure, settings, (value) => formatMean(measure, value));
}

function perDataset(measure: Measure, settings: AnalysisSettings): Block {
  const { standings, datasets, values } = measure;
  if (standings.length > MAX_DETAIL.columns || standings.length * datasets.length > MAX_DETAIL.cells) {
    return 'This table would be too large to read. Every score is in scores.csv.';
  }
  return {
    kind: 'table',
    name: `scores ${measure.name}`,
    caption: `The ${subjectOf(measure, settings)} on each dataset; the best is in bold.`,
    columns: [{ title: 'dataset', isText: true }, ...standings.map(({ name }) => ({ title: name }))],
    rows: datasets.map((name, dataset) => {
      const row = values.map((scores) => scores[dataset]);
      const best = measure.kind === 'time' ? Math.min(...row) : Math.max(...row);
      return [name, ...row.map((value) => ({ text: formatMean(measure, value), bold: difference(value, best) === 0 }))];
    }),
  };
}

async function measureFigures(measure: Measure, settings: AnalysisSettings): Promise<Block[]> {
  const time = await timeFigure(measure, settings);
  const format = {
    unit: `mean ${metricName(settings)} in points`,
    text: (gap: number) => signed(points(gap, 1)),
  };
  return [
    await tradeOffFigure(measure, 'mean', settings),
    await tradeOffFigure(measure, 'rank', settings),
    ...(time ? [time] : []),
    ...(await rankingFigures(measure.name, measure, settings, format)),
  ];
}

/** Everything about one measure that has results. */
export async function measureSection(
  measure: Measure,
  settings: AnalysisSettings,
  withFigures: boolean,
): Promise<Section> {
  const folded = (title: string, block: Block): Section => ({ kind: 'section', title, folded: true, blocks: [block] });
  const isCompared = measure.order.length > 1;
  const blocks = [
    omnibusSentence(measure, settings),
    standingsTable(measure, settings),
    measure.controls.length > 0 && controlsTable(measure, settings),
    ...(withFigures && isCompared && isQuality(measure) ? await measureFigures(measure, settings) : []),
    isCompared &&
      (measure.pairs.length > 0
        ? folded('All pairs', allPairs(measure, settings))
        : 'There are too many selectors to test all pairs. Choose some with report --selectors.'),
    folded('Per dataset', perDataset(measure, settings)),
  ];
  return { kind: 'section', title: measure.name, blocks: blocks.filter((block): block is Block => Boolean(block)) };
}
