import { allPairsSeconds } from '../../numeric/neighbours/cost.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { groupByClass, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { allRows } from '../../numeric/points.ts';
import { integer } from '../parameters.ts';
import { defineSelector } from './selector.ts';

export const ldis = defineSelector({
  name: 'ldis',
  version: 1,
  family: 'condenser',
  about: 'Local density: keeps each row that is at least as dense as its nearest rows of the same class.',
  citation: {
    authors: 'Carbonera, J. L. and Abel, M.',
    year: 2015,
    title: 'A density-based approach for instance selection',
    venue: 'Proceedings of the 27th IEEE International Conference on Tools with Artificial Intelligence, 768-774',
  },
  parameters: { k: integer({ about: 'Neighbours that a row is compared with.', default: 3, min: 1 }) },
  cost: ({ rows, columns, classes }) => (2 * allPairsSeconds(rows, columns)) / classes,
  select(train, { k }) {
    const density = new Float64Array(train.rows);
    const isKept = new Uint8Array(train.rows);
    for (const members of groupByClass(allRows(train.rows), train).values()) {
      using index = new RowIndex(train, members);
      for (const row of members) {
        const distances = index.measure(row, members);
        let sum = 0;
        for (let at = 0; at < members.length; at++) sum += Math.sqrt(distances[at]);
        density[row] = -sum / members.length;
      }
      index.nearestToEach(members, k, (query, count) => {
        const own = density[members[query]];
        isKept[members[query]] = Number(index.found.subarray(0, count).every((other) => density[other] <= own));
      });
    }
    return rowsOf(isKept);
  },
});
