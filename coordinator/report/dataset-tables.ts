// A measure on each dataset.

import type { Measure } from '../analysis/analyse.ts';
import { difference } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';
import type { Block, Cell, Column } from './document.ts';
import { changeCell } from './profiles.ts';
import { formatMean } from './rank-table.ts';

const LIMIT = { columns: 60, cells: 10_000 };
const DATASET: Column = { title: 'dataset', isText: true };

/** `subject` names the measure and its unit. */
export function datasetTables(measure: Measure, subject: string, baseline: string | undefined): Block[] {
  const { name, standings, datasets, values, deviations } = measure;
  if (standings.length > LIMIT.columns || standings.length * datasets.length > LIMIT.cells)
    return ['This table would be too large to read. Every score is in scores.csv.'];
  const format = (value: number) => formatMean(measure, value);
  const scoresOn = (dataset: number) => values.map((row) => row[dataset]);
  const means = values.map(mean);

  function scoreCells(scores: number[], spreads: number[] = []): Cell[] {
    const best = measure.kind === 'time' ? Math.min(...scores) : Math.max(...scores);
    const isBest = scores.map((value) => difference(value, best) === 0);
    return scores.map((value, index) => ({
      text: Number.isFinite(spreads[index]) ? `${format(value)} ± ${format(spreads[index])}` : format(value),
      value: Number(value.toPrecision(6)),
      bold: isBest[index] && isBest.includes(false),
    }));
  }
  const spread = deviations.flat().some(Number.isFinite) ? ', with its deviation over the folds' : '';
  const scores: Block = {
    kind: 'table',
    name: `scores ${name}`,
    files: ['scores.csv'],
    caption: `The ${subject} on each dataset${spread}. The best is in bold, unless all tie.`,
    columns: [DATASET, ...standings.map((standing) => ({ title: standing.name }))],
    rows: datasets.map((dataset, index) => [
      dataset,
      ...scoreCells(
        scoresOn(index),
        deviations.map((row) => row[index]),
      ),
    ]),
    footer: ['mean', ...scoreCells(means)],
  };

  const reference = standings.findIndex((standing) => standing.name === baseline);
  if (reference < 0 || standings.length < 2 || measure.classifiers.length === 0) return [scores];
  const others = [...standings.keys()].filter((index) => index !== reference);
  const differenceCells = (row: number[]) => [
    format(row[reference]),
    ...others.map((index) => changeCell(difference(row[index], row[reference]))),
  ];
  const differences: Block = {
    kind: 'table',
    name: `differences ${name}`,
    caption: `Where each selector wins and loses: the ${subject} with the baseline ${baseline}, and each selector's difference from it.`,
    columns: [DATASET, ...[reference, ...others].map((index) => ({ title: standings[index].name }))],
    rows: datasets.map((dataset, index) => [dataset, ...differenceCells(scoresOn(index))]),
    footer: ['mean', ...differenceCells(means)],
  };
  return [differences, scores];
}
