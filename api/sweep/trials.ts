// Formulas know sizes alone, but an SVM's time depends as much on how the classes overlap, and all times on the machine.
// So a dry run times the built-in steps on growing samples of the costliest datasets.
import { formulaCost } from '../../coordinator/dispatch/costs.ts';
import type { Survey, Timings } from '../../coordinator/results/survey.ts';
import type { Table } from '../../shared/data/table.ts';
import { unpackTable } from '../../shared/data/table-bytes.ts';
import { allRows } from '../../shared/numeric/points.ts';
import { randomStream, shuffle } from '../../shared/numeric/random.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { Evaluator } from '../../worker/evaluation/evaluator.ts';
import { methodsWith } from '../../worker/evaluation/methods.ts';

const DATASETS_TRIED = 3;
const FIRST_ROWS = 250;
/** The trials take about this share of the work that they estimate, within these bounds in seconds. */
const BUDGET = { share: 0.1, least: 0.5, most: 15 };
/** What twice the rows may cost. */
const GROWTH = 3;
/** Two short trials are noisy, so what they say of growth is bounded. */
const [MOST_POWER, LEAST_SLOPE] = [1.25, 0.25];

interface Trial {
  seconds: number;
  formula: number;
}

function sampleOf({ attributes, labels, className, classes }: Table, rows: Int32Array): Table {
  const take = <Values extends Table['attributes'][number]['values']>(values: Values): Values =>
    values.slice(0, rows.length).map((_, index) => values[rows[index]]) as Values;
  const sampled = attributes.map((attribute) => ({ ...attribute, values: take(attribute.values) }));
  return { rows: rows.length, attributes: sampled as Table['attributes'], className, classes, labels: take(labels) };
}

/** The lesser of the two clocks: other programs lengthen one, and the compiler's threads the other. */
async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  return Math.min((performance.now() - start) / 1e3, (user + system) / 1e6);
}

/**
 * From the last two trials. Time that outgrew its formula goes on doing so, by the same power. Time that lagged behind
 * holds a fixed cost, which must not be multiplied.
 */
function extrapolated(trials: Trial[], formula: number): number {
  const [last, before = last] = trials.toReversed();
  const power = Math.log(last.seconds / before.seconds) / Math.log(last.formula / before.formula) || 1;
  if (power >= 1) return last.seconds * (formula / last.formula) ** Math.min(power, MOST_POWER);
  const slope = (last.seconds - before.seconds) / (last.formula - before.formula);
  return last.seconds + Math.max(slope, (LEAST_SLOPE * last.seconds) / last.formula) * (formula - last.formula);
}

/** `counts`: by step, how many of its results are missing. `share`: the dataset's part of the budget's bounds. */
async function tryDataset(
  { manifest, steps }: RunLayout,
  dataset: number,
  table: Table,
  { counts, share }: { counts: Map<number, number>; share: number },
): Promise<Timings[number]> {
  const spec = manifest.datasets[dataset];
  const order = shuffle(allRows(table.rows), randomStream({ seed: manifest.protocol.seed }, 'shuffle'));
  const trials = new Map([...counts.keys()].sort((a, b) => a - b).map((step): [number, Trial[]] => [step, []]));
  const timings: Timings[number] = [];
  let spent = 0;
  const doublings = Math.max(0, Math.floor(Math.log2(table.rows / Math.max(FIRST_ROWS, 2 * spec.classes.length))));
  for (let halvings = doublings; halvings >= 0; halvings--) {
    const rows = Math.ceil(table.rows / 2 ** halvings);
    const sample = halvings === 0 ? table : sampleOf(table, order.subarray(0, rows));
    const shape = halvings === 0 ? spec : { ...spec, rows, folds: manifest.protocol.folds };
    const evaluator = new Evaluator(manifest, sample, { dataset, repeat: 0, fold: 0 }, methodsWith());
    const spentBefore = spent;
    for (const [step, tried] of trials) {
      if (spent > GROWTH * share * BUDGET.most) break;
      try {
        const seconds = await secondsOf(() => evaluator.evaluate(steps[step]));
        spent += seconds;
        tried.push({ seconds, formula: formulaCost(manifest, shape, steps[step]) });
        timings[step] = { seconds: extrapolated(tried, formulaCost(manifest, spec, steps[step])), results: 1 };
      } catch {
        // A sample may be too small for a method. Any other failure is the run's to report.
      }
    }
    const work = [...counts].reduce((sum, [step, count]) => sum + count * (timings[step]?.seconds ?? 0), 0);
    const budget = Math.min(Math.max(BUDGET.share * work, share * BUDGET.least), share * BUDGET.most);
    if (halvings < doublings && spent + GROWTH * (spent - spentBefore) > budget) break;
  }
  return timings;
}

/** The survey's timings, with estimates for steps that have none. No plug-in is called, and nothing is stored. */
export async function withTrials(
  layout: RunLayout,
  survey: Survey,
  tables: ReadonlyMap<string, Uint8Array>,
): Promise<Timings> {
  const { manifest, steps } = layout;
  const untimed = manifest.datasets.map((spec, dataset) => ({
    spec,
    dataset,
    counts: new Map<number, number>(),
    cost: 0,
  }));
  for (const { address, steps: missing } of survey.missing) {
    const entry = untimed[address.dataset];
    for (const step of missing) entry.counts.set(step, (entry.counts.get(step) ?? 0) + 1);
  }
  for (const entry of untimed) {
    for (const [step, count] of entry.counts) {
      const cost = formulaCost(manifest, entry.spec, steps[step]);
      if (Number.isNaN(cost) || survey.timings[entry.dataset][step]) entry.counts.delete(step);
      else entry.cost += count * cost;
    }
    // A score must not be charged for its selection, which is stored.
    for (const step of [...entry.counts.keys()].map((index) => steps[index]))
      if ('selection' in step && !entry.counts.has(step.selection)) entry.counts.set(step.selection, 0);
  }
  const chosen = untimed
    .filter(({ cost }) => cost > 0)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, DATASETS_TRIED);
  const timings = [...survey.timings];
  for (const { spec, dataset, counts } of chosen) {
    const table = unpackTable(tables.get(spec.hash) as Uint8Array);
    const tried = await tryDataset(layout, dataset, table, { counts, share: 1 / chosen.length });
    timings[dataset] = steps.map((_, step) => survey.timings[dataset][step] ?? tried[step]);
  }
  return timings;
}
