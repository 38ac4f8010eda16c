import { findMethod } from '../method.ts';
import { none } from './none.ts';
import type { Selector } from './selector.ts';

export const selectors: readonly Selector[] = [none];

export function findSelector(name: string): Selector {
  return findMethod('selector', selectors, name);
}
