import { squaredDistance } from '../neighbours/distance.ts';
import type { Points } from '../points.ts';

const SAMPLED_PAIRS = 64;
/** This share of the sampled pairs counts as ordinary. */
const ORDINARY = 0.9;
/** The radius, in ordinary distances. */
const REACH = 32;

/** A row, and a radius round it that leaves out only far outliers. They would make the codes too coarse for the rest. */
export function findBulk(points: Points): { row: number; radius: number } {
  const half = Math.floor(points.rows / 2);
  const count = Math.min(SAMPLED_PAIRS, half);
  const pairs = Array.from({ length: count }, (_, index) => {
    const row = Math.floor((index * half) / count);
    return { row, squared: squaredDistance(points, row, points, row + half) };
  }).sort((a, b) => a.squared - b.squared);
  const widest = pairs.at(Math.floor(ORDINARY * count));
  return widest?.squared
    ? { row: widest.row, radius: REACH * Math.sqrt(widest.squared) }
    : { row: 0, radius: Infinity };
}
