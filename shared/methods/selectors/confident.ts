import { rowsOf, sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { allRows, argMax, type LabelledPoints, rowsByClass } from '../../numeric/points.ts';
import { fitsPerFold, guideFolds, heldOutScores } from './guide-scores.ts';
import { defineSelector } from './selector.ts';

/** Probabilities this close count as equal, as in cleanlab. */
const TOLERANCE = 1e-6;

/** Whole numbers in proportion to `counts` that sum to `total`, by the largest remainders. */
function calibrated(counts: Int32Array, total: number): Int32Array {
  const sum = counts.reduce((all, count) => all + count, 0);
  const whole = counts.map((count) => (count * total) / sum);
  const missing = whole.reduce((left, count) => left - count, total);
  const remainders = Float64Array.from(counts, (count) => (count * total) % sum);
  for (const label of sortedBy(allRows(counts.length), remainders, 'descending').subarray(0, missing)) whole[label]++;
  return whole;
}

/** The rows that are left by pruning by noise rate. A row whose probabilities are NaN stays. */
export function confidentRows({ rows, y, classCount }: LabelledPoints, probabilities: Float64Array): Int32Array {
  const of = (row: number): Float64Array => probabilities.subarray(row * classCount, (row + 1) * classCount);
  const classes = rowsByClass(y, classCount).map((members) => members.filter((row) => !Number.isNaN(of(row)[0])));
  const thresholds = classes.map((members, label) => {
    const mean = members.reduce((sum, row) => sum + of(row)[label], 0) / members.length;
    return Math.max(mean - TOLERANCE, TOLERANCE);
  });
  const isKept = new Uint8Array(rows).fill(1);
  const margins = new Float64Array(rows);
  for (const [label, members] of classes.entries()) {
    // This class's row of the confident joint: its rows, counted by the class that they confidently belong to.
    const joint = new Int32Array(classCount);
    for (const row of members) {
      const confident = [...thresholds.keys()].filter((other) => of(row)[other] >= thresholds[other]);
      if (confident.length > 0) joint[confident.length === 1 ? confident[0] : argMax(of(row))]++;
    }
    joint[label] ||= 1;
    for (const [other, count] of calibrated(joint, members.length).entries()) {
      if (other === label || count === 0) continue;
      for (const row of members) margins[row] = of(row)[other] - of(row)[label];
      for (const row of sortedBy(members, margins, 'descending').subarray(0, count)) {
        if (of(row)[label] + TOLERANCE < of(row)[argMax(of(row))]) isKept[row] = 0;
      }
    }
  }
  return rowsOf(isKept);
}

export const confident = defineSelector({
  name: 'confident',
  version: 1,
  family: 'noise filter',
  about: 'Confident learning: estimates how many labels of each class belong to each other, and removes the likeliest.',
  citation: {
    authors: 'Northcutt, C. G. and Jiang, L. and Chuang, I. L.',
    year: 2021,
    title: 'Confident learning: estimating uncertainty in dataset labels',
    venue: 'Journal of Artificial Intelligence Research 70, 1373-1411',
  },
  guide: { default: 'random-forest', needsScores: 'probabilities' },
  parameters: { folds: guideFolds },
  cost: ({ rows, classes }) => 3e-7 * rows * classes,
  calls: fitsPerFold,
  select: async (train, { folds }, context) => confidentRows(train, await heldOutScores(train, folds, context)),
});
