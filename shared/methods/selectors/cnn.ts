import { openEndedStage, type Progress, reportRow, stage } from '../../numeric/neighbours/progress.ts';
import { NO_ROW, RowIndex } from '../../numeric/neighbours/row-index.ts';
import { rowsOf } from '../../numeric/neighbours/row-sets.ts';
import type { LabelledPoints } from '../../numeric/points.ts';
import { NearestPrototypes } from './nearest-prototypes.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

/** The rows that enter the condensed set in at most `passes` passes, in their order of entry. */
function condense(train: LabelledPoints, passes: number, progress: Progress): number[] {
  const nearest = new NearestPrototypes(train);
  const isMember = new Uint8Array(train.rows);
  const entered: number[] = [];
  let recent: number[] = [];
  for (let pass = 0; pass < passes; pass++) {
    // Every row has already met the members from before the last pass.
    using index = new RowIndex(train, recent);
    const passProgress = passes === 1 ? progress : openEndedStage(progress, pass);
    recent = [];
    for (let row = 0; row < train.rows; row++) {
      reportRow(passProgress, row, train.rows);
      if (isMember[row]) continue;
      nearest.update(row, index);
      if (nearest.isRight(row)) continue;
      isMember[row] = 1;
      index.add(row);
      recent.push(row);
      entered.push(row);
    }
    if (recent.length === 0) break;
  }
  return entered;
}

export const ib2 = defineSelector({
  name: 'ib2',
  version: 1,
  family: 'condenser',
  about: 'Keeps, in one pass, each row that the rows kept so far misclassify.',
  citation: {
    authors: 'Aha, D. W. and Kibler, D. and Albert, M. K.',
    year: 1991,
    title: 'Instance-based learning algorithms',
    venue: 'Machine Learning 6(1), 37-66',
  },
  parameters: {},
  cost: searches(0.3),
  select: (train, _, { progress }) => Int32Array.from(condense(train, 1, progress)).sort(),
});

export const cnn = defineSelector({
  name: 'cnn',
  version: 1,
  family: 'condenser',
  about: 'Condensed nearest neighbour: repeats the pass of IB2 until it adds nothing.',
  citation: {
    authors: 'Hart, P. E.',
    year: 1968,
    title: 'The condensed nearest neighbor rule',
    venue: 'IEEE Transactions on Information Theory 14(3), 515-516',
  },
  parameters: {},
  cost: searches(0.7),
  select: (train, _, { progress }) => Int32Array.from(condense(train, Infinity, progress)).sort(),
});

export const rnn = defineSelector({
  name: 'rnn',
  version: 1,
  family: 'condenser',
  about: 'Reduced nearest neighbour: drops the rows of CNN that no training row needs.',
  citation: {
    authors: 'Gates, G. W.',
    year: 1972,
    title: 'The reduced nearest neighbor rule',
    venue: 'IEEE Transactions on Information Theory 18(3), 431-433',
  },
  parameters: {},
  cost: searches(1.5),
  select(train, _, { progress }) {
    const { y } = train;
    const members = condense(train, Infinity, stage(progress, 0, 0.7));
    using index = new RowIndex(train, members);
    const nearestWithout = (row: number, absent: number): number =>
      index.nearest(row, 1, absent) > 0 ? index.found[0] : NO_ROW;
    const followers: number[][] = [];
    for (const member of members) followers[member] = [];
    for (let row = 0; row < train.rows; row++) followers[nearestWithout(row, NO_ROW)].push(row);

    const isKept = new Uint8Array(train.rows);
    for (const member of members) {
      const replacements: number[] = [];
      const isNeeded = followers[member].some((row) => {
        const replacement = nearestWithout(row, member);
        replacements.push(replacement);
        return replacement === NO_ROW || (y[row] === y[member] && y[row] !== y[replacement]);
      });
      if (isNeeded) {
        isKept[member] = 1;
        continue;
      }
      index.remove(member);
      for (const [at, replacement] of replacements.entries()) followers[replacement].push(followers[member][at]);
    }
    return rowsOf(isKept);
  },
});
