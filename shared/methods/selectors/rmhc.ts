import { NearestMembers } from '../../numeric/neighbours/nearest-members.ts';
import { RowIndex } from '../../numeric/neighbours/row-index.ts';
import { maskOf, rowsOf } from '../../numeric/neighbours/row-sets.ts';
import { allRows, classSizes, rowsByClass, takeRows } from '../../numeric/points.ts';
import { integer } from '../parameters.ts';
import { drawRows, keep } from './budget.ts';
import { defineSelector } from './selector.ts';

/** The rows made right less the rows made wrong, if `leaving` gives way to `entering`, which is at `distances`. */
function gainOfSwap(nearest: NearestMembers, leaving: number, entering: number, distances: Float64Array): number {
  const { first, second, firstDistance, secondDistance } = nearest;
  let gain = 0;
  for (let row = 0; row < first.length; row++) {
    const isOrphan = first[row] === leaving;
    const standing = isOrphan ? secondDistance[row] : firstDistance[row];
    if (!isOrphan && distances[row] > standing) continue;
    const member = isOrphan ? second[row] : first[row];
    const isTaken = row !== entering && (distances[row] - standing || entering - member) < 0;
    gain += nearest.hit(row, isTaken ? entering : member) - nearest.hit(row);
  }
  return gain;
}

export const rmhc = defineSelector({
  name: 'rmhc',
  version: 1,
  family: 'sampler',
  about: "Random mutation hill climbing: swaps kept rows for others wherever that raises 1-NN's accuracy.",
  citation: {
    authors: 'Skalak, D. B.',
    year: 1994,
    title: 'Prototype and feature selection by sampling and random mutation hill climbing algorithms',
    venue: 'Proceedings of the 11th International Conference on Machine Learning, 293-301',
  },
  budget: 'free',
  parameters: { keep, swaps: integer({ about: 'Swaps that are tried.', default: 10_000, min: 0 }) },
  cost: ({ rows, columns }, { swaps }) => swaps * rows * (3e-9 + 3e-10 * columns),
  select(train, { swaps }, { budget, random, progress }) {
    const { y } = train;
    const members = drawRows(train, budget, random);
    const isMember = maskOf(members, train.rows);
    const held = classSizes(takeRows(train, members).y, train.classCount);
    const everyRow = allRows(train.rows);
    const classes = rowsByClass(y, train.classCount);
    const nearest = new NearestMembers(train);
    const search = (rows: Int32Array): void => {
      using index = new RowIndex(train, rowsOf(isMember));
      nearest.search(index, rows);
    };
    search(everyRow);

    using ruler = new RowIndex(train, []);
    for (let swap = 0; swap < swaps && members.length > 0; swap++) {
      if (swap % 100 === 0) progress?.(swap / swaps);
      const slot = random.below(members.length);
      const leaving = members[slot];
      // A class's last row can give way only to another of that class.
      const isOpen = budget.isFree && held[y[leaving]] > 1;
      const pool = isOpen ? everyRow : classes[y[leaving]];
      if (pool.length === (isOpen ? members.length : held[y[leaving]])) continue;
      let entering = leaving;
      while (isMember[entering]) entering = pool[random.below(pool.length)];
      const distances = ruler.measure(entering, everyRow);
      if (gainOfSwap(nearest, leaving, entering, distances) <= 0) continue;

      [members[slot], isMember[leaving], isMember[entering]] = [entering, 0, 1];
      held[y[leaving]]--;
      held[y[entering]]++;
      const { first, second, secondDistance } = nearest;
      search(
        everyRow.filter(
          (row) => first[row] === leaving || second[row] === leaving || distances[row] <= secondDistance[row],
        ),
      );
    }
    return members.sort();
  },
});
