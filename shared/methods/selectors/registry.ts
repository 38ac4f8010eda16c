import { findMethod } from '../method.ts';
import { none } from './none.ts';
import { randomSample } from './random.ts';
import type { Selector } from './selector.ts';

export const selectors: readonly Selector[] = [none, randomSample];

export function findSelector(name: string): Selector {
  return findMethod('selector', selectors, name);
}
