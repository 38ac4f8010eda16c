import { expect, test } from 'vitest';
import { overlappingClasses } from '../../../shared/methods/checks/cases.ts';
import { Centres } from '../../../shared/numeric/centres/centres.ts';
import { KernelPool } from '../../../shared/numeric/kernels/pool.ts';
import { LogisticLoss } from '../../../shared/numeric/logistic/loss.ts';
import { RowIndex } from '../../../shared/numeric/neighbours/row-index.ts';
import { allRows, takeRows } from '../../../shared/numeric/points.ts';
import { Forest } from '../../../shared/numeric/trees/forest.ts';

/** How to make each user of a kernel, and how to get its answer in a given turn. */
const USERS = {
  index: {
    make: (data) => new RowIndex(data, allRows(data.rows)),
    answer: (index, row) => [...index.found.subarray(0, index.nearest(row, 3))],
  },
  centres: {
    make: (data) => new Centres(data, takeRows(data, allRows(9))),
    answer: (centres, row) => [centres.guess(row, 0, centres.grouping.groups), ...centres.points.x],
  },
  forest: {
    make: (data) => new Forest(data, data),
    answer(forest, turn) {
      forest.growTree(turn, forest.open.length);
      return [...forest.votesOn(turn)];
    },
  },
  loss: {
    make: (data) => new LogisticLoss(data, 1),
    answer: (loss, turn) => loss.valueAt(loss.start().fill(turn / 10, 0, 3)),
  },
};
const TURNS = [...allRows(20)];

function alone({ make, answer }, data) {
  using user = make(data);
  return TURNS.map((turn) => answer(user, turn));
}

test.each([
  ['index', 'index'],
  ['centres', 'centres'],
  ['forest', 'forest'],
  ['loss', 'loss'],
  ['index', 'forest'],
])('%s and %s can be alive at once', (...names) => {
  const [one, other] = names.map((name) => USERS[name]);
  // The second is large enough to grow a memory that they shared.
  const [small, large] = [overlappingClasses(50), overlappingClasses(3000, 2)];
  const expected = [alone(one, small), alone(other, large)];
  using first = one.make(small);
  using second = other.make(large);
  const answers = TURNS.map((turn) => [one.answer(first, turn), other.answer(second, turn)]);
  expect([0, 1].map((side) => answers.map((pair) => pair[side]))).toEqual(expected);
});

test.each(Object.keys(USERS))('%s refuses to work once it is disposed of', (name) => {
  const user = USERS[name].make(overlappingClasses(50));
  user[Symbol.dispose]();
  expect(() => USERS[name].answer(user, 0)).toThrow('disposed of');
});

test('an instance is reused, and lent to one workspace at a time even if it is given back twice', () => {
  const pool = new KernelPool('centres');
  const first = pool.borrow();
  const { kernel } = first;
  first[Symbol.dispose]();
  first[Symbol.dispose]();
  expect(pool.borrow().kernel).toBe(kernel);
  expect(pool.borrow().kernel).not.toBe(kernel);
});
