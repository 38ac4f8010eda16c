import { enemiesOf, enemiesWithin } from '../../numeric/neighbours/enemies.ts';
import { countLocalSets } from '../../numeric/neighbours/local-sets.ts';
import { type Progress, stage } from '../../numeric/neighbours/progress.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { allRows, type LabelledPoints } from '../../numeric/points.ts';
import type { Citation } from '../method.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

const citation: Citation = {
  authors: 'Leyva, E. and González, A. and Pérez, R.',
  year: 2015,
  title:
    'Three new instance selection methods based on local sets: a comparative study with several approaches from a bi-objective perspective',
  venue: 'Pattern Recognition 48(4), 1523-1537',
};

function smoothedRows(train: LabelledPoints, progress: Progress): Int32Array {
  const rows = allRows(train.rows);
  const enemies = enemiesOf(train, stage(progress, 0, 0.3));
  const usefulness = countLocalSets(train, rows, enemies, stage(progress, 0.3, 1)).cover;
  const harmfulness = new Int32Array(train.rows);
  for (const enemy of enemies.rows) harmfulness[enemy]++;
  return rows.filter((row) => usefulness[row] >= harmfulness[row]);
}

export const lssm = defineSelector({
  name: 'lssm',
  version: 1,
  family: 'noise filter',
  about: 'Local set smoother: removes the rows that are the nearest enemy of more rows than they support.',
  citation,
  parameters: {},
  cost: searches(2),
  select: (train, _, { progress }) => smoothedRows(train, progress),
});

export const lsbo = defineSelector({
  name: 'lsbo',
  version: 1,
  family: 'hybrid',
  about: 'Local set border selector: after LSSm, keeps a row if its local set holds no kept row.',
  citation,
  parameters: {},
  cost: searches(3.5),
  select(train, _, { progress }) {
    const members = smoothedRows(train, stage(progress, 0, 0.5));
    const enemies = enemiesWithin(train, members);
    const { reach } = countLocalSets(train, members, enemies, stage(progress, 0.5, 1));
    using kept = new RowIndex(train, []);
    const keeps = (row: number): boolean => {
      const radius = enemies.distances[row];
      if (kept.nearest(row, 1, row, radius) > 0 && kept.distances[0] < radius) return false;
      kept.add(row);
      return true;
    };
    return sortedBy(members, reach, 'ascending').filter(keeps).sort();
  },
});
