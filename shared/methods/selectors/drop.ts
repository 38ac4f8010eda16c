import { enemiesOf, enemiesWithin } from '../../numeric/neighbours/enemies.ts';
import { neighbourLists } from '../../numeric/neighbours/neighbour-lists.ts';
import { openEndedStage, type Progress, stage } from '../../numeric/neighbours/progress.ts';
import { maskOf, sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import { Associates, reserveDepth } from './associates.ts';
import { editedRows } from './enn.ts';
import { searches, votingNeighbours } from './neighbour-based.ts';
import { defineSelector, type Selector } from './selector.ts';

type Sweeps = (train: LabelledPoints, k: number, progress: Progress) => Int32Array;

function defineDrop(name: string, about: string, work: number, reduce: Sweeps): Selector {
  return defineSelector({
    name,
    version: 1,
    family: 'hybrid',
    about,
    citation: {
      authors: 'Wilson, D. R. and Martinez, T. R.',
      year: 2000,
      title: 'Reduction techniques for instance-based learning algorithms',
      venue: 'Machine Learning 38(3), 257-286',
    },
    parameters: { k: votingNeighbours },
    neighbours: ({ k }) => reserveDepth(k),
    cost: searches(work),
    select(train, { k }, { progress }) {
      // Asked for first, so that the noise filters find their shorter lists in these.
      neighbourLists(train, reserveDepth(k), stage(progress, 0, 0.3));
      return reduce(train, k, stage(progress, 0.3, 1));
    },
  });
}

function byEnemyDistance(
  train: LabelledPoints,
  members: Int32Array,
  direction: 'ascending' | 'descending',
): Int32Array {
  return sortedBy(members, enemiesWithin(train, members, enemiesOf(train)).distances, direction);
}

function sweepFarFirst(train: LabelledPoints, members: Int32Array, k: number, progress: Progress): Int32Array {
  const associates = new Associates(train, members, k, true);
  associates.sweep(byEnemyDistance(train, members, 'descending'), progress);
  return associates.members;
}

export const drop1 = defineDrop(
  'drop1',
  'Removes, in row order, each row that its remaining associates can do without.',
  2,
  (train, k, progress) => {
    const associates = new Associates(train, allRows(train.rows), k, false);
    associates.sweep(allRows(train.rows), progress);
    return associates.members;
  },
);

export const drop2 = defineDrop(
  'drop2',
  'Drop1 from the class interiors outwards, with removed rows still counted as associates.',
  4,
  (train, k, progress) => sweepFarFirst(train, allRows(train.rows), k, progress),
);

export const drop3 = defineDrop('drop3', 'ENN, then Drop2.', 4, (train, k, progress) =>
  sweepFarFirst(train, editedRows(train, k), k, progress),
);

export const drop4 = defineDrop(
  'drop4',
  'Drop3 with a gentler filter, which spares an outvoted row that its associates need.',
  4,
  (train, k, progress) => {
    const isRight = maskOf(editedRows(train, k), train.rows);
    const associates = new Associates(train, allRows(train.rows), k, true);
    const filtered = associates.members.filter((row) => isRight[row] || associates.gain(row) < 0);
    return sweepFarFirst(train, filtered, k, progress);
  },
);

export const drop5 = defineDrop(
  'drop5',
  'Drop2 from the borders inwards, then outwards until nothing is removed.',
  4,
  (train, k, progress) => {
    const associates = new Associates(train, allRows(train.rows), k, true);
    let sweeps = 0;
    const sweep = (direction: 'ascending' | 'descending'): boolean =>
      associates.sweep(byEnemyDistance(train, associates.members, direction), openEndedStage(progress, sweeps++));
    sweep('ascending');
    while (sweep('descending'));
    return associates.members;
  },
);
