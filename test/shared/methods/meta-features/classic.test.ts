import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadDataset } from '../../../../coordinator/datasets/load.ts';
import { stratifiedFolds } from '../../../../shared/data/fold-rules.ts';
import { classic } from '../../../../shared/methods/meta-features/classic.ts';
import { argMax } from '../../../../shared/numeric/points.ts';
import { randomStream } from '../../../../shared/numeric/random.ts';

const numeric = (values) => ({ kind: 'numeric', name: 'x', values: Float64Array.from(values) });
const nominal = (values) => ({ kind: 'nominal', name: 's', symbols: [...'abcd'], values: Int32Array.from(values) });

function tableOf(attributes, letters) {
  const classes = [...new Set(letters)].sort();
  const labels = Int32Array.from(letters, (letter) => classes.indexOf(letter));
  return { rows: labels.length, attributes, className: 'class', classes, labels };
}

const near = (expected, digits = 5) =>
  Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, expect.closeTo(value, digits)]));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers) => sum(numbers) / numbers.length;

const tables = fc.integer({ min: 2, max: 40 }).chain((rows) => {
  const column = (values) => fc.array(values, { minLength: rows, maxLength: rows });
  const attribute = fc.oneof(column(fc.nat(9)).map(numeric), column(fc.integer({ min: -1, max: 3 })).map(nominal));
  const attributes = fc.array(attribute, { minLength: 1, maxLength: 4 });
  return fc.tuple(attributes, column(fc.constantFrom('A', 'B', 'C'))).map((parts) => tableOf(...parts));
});
const forAllTables = (check) => fc.assert(fc.asyncProperty(tables, check), { seed: 1, numRuns: 60 });

const sizesOf = (table, rows) =>
  table.classes.map((_, label) => rows.filter((row) => table.labels[row] === label).length);
const bits = (table, rows) => sum(sizesOf(table, rows).map((size) => size && size * Math.log2(rows.length / size)));
const firstBest = (items, score) => items.find((item) => score(item) >= Math.max(...items.map(score)) - 1e-9);

/** An attribute's best split, tried threshold by threshold. */
function plainSplit(table, rows, column) {
  const { kind, values } = table.attributes[column];
  const distinct = [...new Set(rows.map((row) => values[row]))].sort((a, b) => a - b);
  const cuts = distinct.slice(1).map((high, at) => (row) => values[row] <= (distinct[at] + high) / 2);
  const rules = kind === 'nominal' || cuts.length === 0 ? [(row) => values[row]] : cuts;
  const splits = rules.map((branchOf) => {
    const branches = [...new Set(rows.map(branchOf))].map((key) => rows.filter((row) => branchOf(row) === key));
    return { column, branchOf, branches, gain: bits(table, rows) - sum(branches.map((branch) => bits(table, branch))) };
  });
  return firstBest(splits, ({ gain }) => gain);
}

function foldsOf(table) {
  const count = Math.min(10, table.rows);
  const foldOf = stratifiedFolds(table.labels, table.classes.length, count, randomStream({ seed: 1 }, 'features'));
  const rows = [...foldOf.keys()];
  return Array.from({ length: count }, (_, fold) => ({
    train: rows.filter((row) => foldOf[row] !== fold),
    accuracy: (predict) =>
      mean(rows.filter((row) => foldOf[row] === fold).map((row) => predict(row) === table.labels[row])),
  }));
}

describe('the classic meta-features', () => {
  it('match a case worked by hand', async () => {
    const features = await classic.measure(tableOf([numeric([1, 2, 3, 4, 5, 6, 7, 20])], 'AAABBBBB'), 1);
    expect(features).toMatchObject(
      near({
        samples: 8,
        numericalRatio: 1,
        'symbols.max': 0,
        'entropy.mean': 1,
        'entropy.sd': 0,
        classEntropy: 0.954434,
        'conditionalEntropy.mean': 0.405639,
        'mutualInformation.mean': 0.548795,
        equivalentAttributes: 1.739145,
        noiseToSignal: 0.822174,
        'skewness.mean': 1.458333,
        'kurtosis.mean': 0.799769,
        nodes: 1,
        leaves: 2,
        'branchLength.mean': 1,
        'levelWidth.max': 2,
        'attributeUse.min': 1,
      }),
    );
  });

  it('bin iris as pymfe does', async () => {
    const { table } = await loadDataset('builtin:iris');
    expect(await classic.measure(table, 1)).toMatchObject(
      near({ 'entropy.mean': 2.277191, 'mutualInformation.mean': 0.843934 }),
    );
  });

  it('take a missing number as the mean', async () => {
    const measure = (value) => classic.measure(tableOf([numeric([1, 2, value, 9])], 'AABB'), 1);
    expect(await measure(Number.NaN)).toEqual(await measure(4));
  });

  it('are always 54 finite numbers', async () => {
    const check = async (table) => {
      expect(Object.values(await classic.measure(table, 1)).map(Number.isFinite)).toEqual(Array(54).fill(true));
    };
    await check(tableOf([numeric([Number.NaN])], 'A'));
    await check(tableOf([numeric([1e-200, 0, 3e-200]), numeric([1e200, 0, -1e200])], 'ABA'));
    await forAllTables(check);
  });

  it('describe the tree that the definition grows', () =>
    forAllTables(async (table) => {
      const depths = [];
      const uses = table.attributes.map(() => 0);
      const grow = (rows, depth) => {
        const splits = uses.map((_, column) => plainSplit(table, rows, column)).filter((split) => split.branches[1]);
        if (bits(table, rows) === 0 || splits.length === 0) return depths.push(depth);
        const { column, branches } = firstBest(splits, ({ gain }) => gain);
        uses[column]++;
        for (const branch of branches) grow(branch, depth + 1);
      };
      grow([...table.labels.keys()], 0);
      expect(await classic.measure(table, 1)).toMatchObject(
        near({
          nodes: sum(uses),
          leaves: depths.length,
          'branchLength.mean': mean(depths),
          'levelWidth.mean': (sum(uses) + depths.length - 1) / Math.max(1, ...depths),
          'attributeUse.max': Math.max(...uses),
        }),
      );
    }));

  it('score the stumps that the definition gives', () =>
    forAllTables(async (table) => {
      const folds = foldsOf(table).map(({ train, accuracy }) =>
        table.attributes.map((_, column) => {
          const { gain, branchOf, branches } = plainSplit(table, train, column);
          const branch = (row) => branches.find(([first]) => branchOf(first) === branchOf(row)) ?? train;
          return { gain, accuracy: accuracy((row) => argMax(sizesOf(table, branch(row)))) };
        }),
      );
      expect(await classic.measure(table, 1)).toMatchObject(
        near({
          bestStump: mean(folds.map((stumps) => firstBest(stumps, ({ gain }) => gain).accuracy)),
          averageStump: mean(folds.flat().map(({ accuracy }) => accuracy)),
          worstStump: mean(folds.map((stumps) => firstBest(stumps, ({ gain }) => -gain).accuracy)),
        }),
      );
    }));

  it('score naive Bayes on numbers and symbols together, and the nearest neighbour', async () => {
    const { below, uniform } = randomStream({ seed: 1 }, 'data');
    const letters = Array.from({ length: 200 }, () => 'ABB'[below(3)]);
    const number = numeric(letters.map((letter) => uniform() + (letter === 'A' ? 0.3 : 0)));
    const symbol = nominal(letters.map((letter) => below(3) + (letter === 'A' ? below(2) : 0)));
    const table = tableOf([number, symbol], letters);
    const { values } = number;
    const joint = (rows, row) => {
      const centre = mean(rows.map((other) => values[other]));
      const variance = sum(rows.map((other) => (values[other] - centre) ** 2)) / (rows.length - 1);
      const same = rows.filter((other) => symbol.values[other] === symbol.values[row]).length;
      const density = Math.exp(-((values[row] - centre) ** 2) / (2 * variance)) / Math.sqrt(variance);
      return (rows.length * density * (same + 1)) / (rows.length + 4);
    };
    const bayes = foldsOf(table).map(({ train, accuracy }) => {
      const groups = [0, 1].map((label) => train.filter((row) => table.labels[row] === label));
      return accuracy((row) => argMax(groups.map((rows) => joint(rows, row))));
    });
    const nearest = foldsOf(table).map(({ train, accuracy }) =>
      accuracy((row) => table.labels[train[argMax(train.map((other) => -Math.abs(values[other] - values[row])))]]),
    );
    expect((await classic.measure(table, 1)).naiveBayes).toBeCloseTo(mean(bayes), 9);
    expect((await classic.measure(tableOf([number], letters), 1)).oneNN).toBeCloseTo(mean(nearest), 9);
  });
});
