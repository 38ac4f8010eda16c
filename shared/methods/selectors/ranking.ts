import { allRows, type LabelledPoints, rowsByClass, takeRows } from '../../numeric/points.ts';
import type { Budget } from './budget.ts';

/** Rows in order of worth. Every budget is cut from the same ranking, and no cut depends on an earlier one. */
export interface Ranking {
  /** The kept rows, ascending. */
  cut(budget: Budget): Promise<Int32Array>;
}

/** Batches of rows, the best first. A greedy method yields as it goes, and is run only as far as a budget needs. */
export type Order = Iterator<Iterable<number>> | AsyncIterator<Iterable<number>>;

/** Gives the row at an index of the order, which is read once. */
function remembered(order: Order): (index: number) => number | Promise<number> {
  const rows: number[] = [];
  const readUpTo = async (index: number): Promise<number> => {
    while (rows.length <= index) {
      const { done, value } = await order.next();
      if (done) throw new Error('The ranking ended before its budget was filled.');
      for (const row of value) rows.push(row);
    }
    return rows[index];
  };
  return (index) => rows[index] ?? readUpTo(index);
}

export function rankInOrder({ y }: LabelledPoints, order: Order): Ranking {
  const rowAt = remembered(order);
  return {
    async cut({ rows, quotas, isFree }) {
      const reserved = quotas.map((quota) => (isFree ? Math.min(quota, 1) : quota));
      let unreserved = reserved.reduce((left, quota) => left - quota, rows);
      const kept = new Int32Array(rows);
      for (let index = 0, count = 0; count < rows; index++) {
        const row = await rowAt(index);
        if (reserved[y[row]]-- > 0 || unreserved-- > 0) kept[count++] = row;
      }
      return kept.sort();
    },
  };
}

/** The highest score first; ties go to the lowest row. */
export function rankByScore(train: LabelledPoints, scores: ArrayLike<number>): Ranking {
  return rankInOrder(train, [allRows(train.rows).sort((a, b) => scores[b] - scores[a] || a - b)].values());
}

/** For a method that ignores labels: `orderOf` ranks the rows of one class, and the quotas always hold. */
export function rankWithinClasses(train: LabelledPoints, orderOf: (members: LabelledPoints) => Order): Ranking {
  const classes = rowsByClass(train.y, train.classCount);
  const memberAt = classes.map((rows) => remembered(orderOf(takeRows(train, rows))));
  return {
    async cut({ quotas }) {
      const kept: number[] = [];
      for (const [label, rows] of classes.entries()) {
        for (let index = 0; index < quotas[label]; index++) kept.push(rows[await memberAt[label](index)]);
      }
      return Int32Array.from(kept).sort();
    },
  };
}
