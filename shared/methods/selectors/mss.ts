import { enemiesOf } from '../../numeric/neighbours/enemies.ts';
import { forEachLocalSet } from '../../numeric/neighbours/local-sets.ts';
import { stage } from '../../numeric/neighbours/progress.ts';
import { rowsOf, sortedBy } from '../../numeric/neighbours/row-sets.ts';
import { allRows } from '../../numeric/points.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

export const mss = defineSelector({
  name: 'mss',
  version: 1,
  family: 'condenser',
  about: 'Modified selective subset: covers every row with the row nearest to the border that can.',
  citation: {
    authors: 'Barandela, R. and Ferri, F. J. and Sánchez, J. S.',
    year: 2005,
    title: 'Decision boundary preserving prototype selection for nearest neighbor classification',
    venue: 'International Journal of Pattern Recognition and Artificial Intelligence 19(6), 787-806',
  },
  parameters: {},
  cost: searches(2),
  select(train, _, { progress }) {
    const rows = allRows(train.rows);
    const enemies = enemiesOf(train, stage(progress, 0, 0.3));
    const order = sortedBy(rows, enemies.distances, 'ascending');
    const turnOf = new Int32Array(train.rows);
    for (let turn = 0; turn < order.length; turn++) turnOf[order[turn]] = turn;

    // Of the rows that can cover a row, the first one visited finds it uncovered and is kept. No row is kept otherwise.
    const isKept = new Uint8Array(train.rows);
    const keepFirstCover = (row: number, localSet: Int32Array, size: number): void => {
      if (enemies.distances[row] === 0) return;
      let first = turnOf[row];
      for (let at = 0; at < size; at++) first = Math.min(first, turnOf[localSet[at]]);
      isKept[order[first]] = 1;
    };
    forEachLocalSet(train, rows, enemies, keepFirstCover, stage(progress, 0.3, 1));
    return rowsOf(isKept);
  },
});
