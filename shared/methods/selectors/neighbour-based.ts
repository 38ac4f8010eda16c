import { searchSeconds } from '../../numeric/neighbours/cost.ts';
import type { Shape } from '../method.ts';
import { integer } from '../parameters.ts';

export const votingNeighbours = integer({ about: 'Neighbours that vote.', default: 3, min: 1 });

/** The cost of a selector that does as much work as `count` neighbour searches for every row. */
export function searches(count: number): (shape: Shape) => number {
  return ({ rows, columns }) => searchSeconds(count * rows, rows, columns);
}
