// Selectors that differ only in their budget, taken as one curve and one competitor.

import { definitionOf, type SelectorSpec } from '../../shared/study/manifest.ts';
import { budgetOf, curveId } from '../../shared/study/variants.ts';
import { deviation, mean, median, sum } from '../statistics/sums.ts';
import type { ScoreTable } from './contrasts.ts';
import { coverageOf, type LeftOut } from './gaps.ts';
import { type Ranking, type RankingSettings, rankMethods } from './ranking.ts';

/** A curve that keeps this many times the usual rows, as by protecting a class, is not on the same budgets. */
const MOST_OVERSPENDING = 1.25;

export interface CurvePoint {
  selector: string;
  /** As a study writes it, such as `keep=0.1`. */
  budget: string;
  size: number;
  /** The mean share of rows that it did keep. */
  kept: number;
  mean: number;
  /** The standard error of the mean. Absent on one split of one dataset. */
  error?: number;
}

export interface Curve {
  name: string;
  isRandom: boolean;
  /** From the smallest budget up. */
  points: CurvePoint[];
}

export interface Curves {
  /** The ranked ones first, from the best. */
  lines: Curve[];
  /** The ranks and tests of the areas, over the budgets that the ranked curves share. */
  areas?: Ranking & { budgets: string[]; baseline?: string };
  leftOut: LeftOut[];
  /** Whether most selectors lie on them, so that they are what the study is about. */
  areMain: boolean;
}

/** What the labels have in common without their budgets: `mine(k=3)` of `mine(k=3, keep=0.1)`, `A` of `A-0.1`. */
function nameOf(points: CurvePoint[]): string {
  const names = points.map(({ selector, size }) => {
    const budget = new RegExp(`(?:[-_ ]|, )?(?:[a-z]+=)?(?<![\\d.])${String(size).replace('.', '\\.')}(?![\\d.])`, 'g');
    const last = [...selector.matchAll(budget)].at(-1);
    const rest = last ? selector.slice(0, last.index) + selector.slice(last.index + last[0].length) : selector;
    return rest.replace('(, ', '(').replace('()', '');
  });
  return names[0] && new Set(names).size === 1 ? names[0] : points.map(({ selector }) => selector).join(' / ');
}

/** How hard a dataset or a fold is moves every selector alike, so that part is taken out (Cousineau, 2005). */
function standardErrors(samples: number[][]): (number | undefined)[] {
  const levels = samples[0].map((_, index) => mean(samples.map((row) => row[index])));
  const scale = Math.sqrt(samples.length / (samples.length - 1) / levels.length);
  return samples.map((row) =>
    row.length > 1 ? scale * deviation(row.map((value, index) => value - levels[index])) : undefined,
  );
}

function linesOf(table: ScoreTable, selectors: SelectorSpec[], compressions: number[]): Curve[] {
  const errors = standardErrors(table.folds?.values ?? table.values);
  const curves = new Map<string, Omit<Curve, 'name'>>();
  for (const [index, spec] of selectors.entries()) {
    for (const [unit, size] of Object.entries(budgetOf(spec) ?? {})) {
      const id = `${curveId(spec, 'last')} ${unit}`;
      const curve = curves.get(id) ?? { isRandom: definitionOf(spec)?.reference === 'chance', points: [] };
      const score = { mean: mean(table.values[index]), error: errors[index] };
      curve.points.push({
        selector: spec.label,
        budget: `${unit}=${size}`,
        size,
        kept: 1 - compressions[index],
        ...score,
      });
      curves.set(id, curve);
    }
  }
  const lines = [...curves.values()]
    .map(({ isRandom, points }) => {
      const distinct = [...new Map(points.map((point) => [point.size, point])).values()].sort(
        (a, b) => a.size - b.size,
      );
      return { name: nameOf(distinct), isRandom, points: distinct };
    })
    .filter(({ points }) => points.length > 1);
  const isShared = (line: Curve) => lines.some((other) => other !== line && other.name === line.name);
  return lines.map((line) => (isShared(line) ? { ...line, name: `${line.points[0].selector} and up` } : line));
}

/** Areas are fair only over the very same budgets: a finer grid would gain on a bent curve, and a wider one anywhere. */
function onSharedBudgets(lines: Curve[]): Curve[] {
  const has = ({ points }: Curve, budget: string) => points.some((point) => point.budget === budget);
  const all = new Set(lines.flatMap(({ points }) => points.map(({ budget }) => budget)));
  const budgets = [...all].filter((budget) => lines.filter((line) => has(line, budget)).length > 1);
  const present = lines.map((line) => budgets.map((budget) => has(line, budget)));
  const wide = coverageOf(present, (most) => Math.max(2, most / 2));
  const { rows, columns } = wide.rows.length > 1 ? wide : coverageOf(present, () => 2);
  const shared = columns.map((column) => budgets[column]);
  return (rows.length > 1 ? rows : []).map((row) => ({
    ...lines[row],
    points: lines[row].points.filter(({ budget }) => shared.includes(budget)),
  }));
}

/** By the trapezoid rule, and divided by the range of budgets, so that it reads as a mean score. */
function area(points: CurvePoint[], heightOf: (point: CurvePoint) => number): number {
  const strips = points
    .slice(1)
    .map((right, left) => ((heightOf(points[left]) + heightOf(right)) / 2) * (right.size - points[left].size));
  return sum(strips) / (points[points.length - 1].size - points[0].size);
}

function areaTable(table: ScoreTable, lines: Curve[]): ScoreTable {
  const areasOf = (samples: number[][]) =>
    lines.map(({ points }) =>
      samples[0].map((_, index) => area(points, ({ selector }) => samples[table.methods.indexOf(selector)][index])),
    );
  const folds = table.folds && { ...table.folds, values: areasOf(table.folds.values) };
  return { ...table, methods: lines.map(({ name }) => name), values: areasOf(table.values), folds };
}

/** `selectors` and `compressions` follow the table's methods. Nothing where only random sampling has a curve. */
export function budgetCurves(
  table: ScoreTable,
  selectors: SelectorSpec[],
  compressions: number[],
  settings: RankingSettings,
  maxPairs: number,
): Curves | undefined {
  const lines = selectors.length > 1 ? linesOf(table, selectors, compressions) : [];
  if (lines.every(({ isRandom }) => isRandom)) return undefined;
  const sharing = onSharedBudgets(lines);
  const spent = sharing.map(({ points }) => area(points, ({ kept }) => kept));
  const ranked = sharing.filter((_, index) => spent[index] <= MOST_OVERSPENDING * median(spent));
  const isAmong = (curves: Curve[], name: string) => curves.some((curve) => curve.name === name);
  const leftOut = (lines.length > 1 ? lines : [])
    .filter(({ name }) => !isAmong(ranked, name))
    .map(({ name }): LeftOut => {
      const reason = isAmong(sharing, name) ? 'keeps far more rows on the same budgets' : 'shares too few budgets';
      return { kind: 'curve', name, reason };
    });
  const areMain = 2 * sum(lines.map(({ points }) => points.length)) > selectors.length;
  if (ranked.length < 2) return { lines, leftOut, areMain };

  const named = ranked.find(({ name }) =>
    lines.some((line) => line.name === name && line.points.some(({ selector }) => selector === settings.baseline)),
  );
  const baseline = (named ?? ranked.find(({ isRandom }) => isRandom))?.name;
  const ranking = rankMethods(areaTable(table, ranked), { ...settings, baseline }, maxPairs);
  const order = [...ranking.order, ...lines.map(({ name }) => name)];
  lines.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  return {
    lines,
    areas: { ...ranking, budgets: ranked[0].points.map(({ budget }) => budget), baseline },
    leftOut,
    areMain,
  };
}
