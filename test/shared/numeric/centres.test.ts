import { expect, test } from 'vitest';
import { Centres } from '../../../shared/numeric/centres/centres.ts';
import { Winners } from '../../../shared/numeric/centres/winners.ts';
import { labelled } from '../../support/points.ts';

test('a centre that was seen far off wins again after returning within the same pass', () => {
  using centres = new Centres(labelled([0], 'B'), labelled([5, 1], 'AB'));
  const nearest = new Winners(centres, 1, 'all');
  const place = (position) => {
    centres.points.x[1] = position;
    centres.moved(1);
  };
  const winner = () => {
    nearest.recall(0);
    nearest.search(0);
    return nearest.first;
  };
  place(100);
  expect(winner()).toBe(0);
  place(1);
  centres.endPass();
  expect(winner()).toBe(1);
});
