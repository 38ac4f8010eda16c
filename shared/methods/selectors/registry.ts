import { findMethod } from '../method.ts';
import { cnn, ib2, rnn } from './cnn.ts';
import { allKnn, enn, renn } from './enn.ts';
import { none } from './none.ts';
import { randomSample } from './random.ts';
import type { Selector } from './selector.ts';

export const selectors: readonly Selector[] = [none, randomSample, enn, renn, allKnn, ib2, cnn, rnn];

export function findSelector(name: string): Selector {
  return findMethod('selector', selectors, name);
}
