import { findMethod } from '../method.ts';
import { cnn, ib2, rnn } from './cnn.ts';
import { allKnn, enn, renn } from './enn.ts';
import { kMeans } from './k-means.ts';
import { glvq, lvq1, lvq21 } from './lvq.ts';
import { none } from './none.ts';
import { randomSample } from './random.ts';
import type { Selector } from './selector.ts';

export const selectors: readonly Selector[] = [
  none,
  randomSample,
  enn,
  renn,
  allKnn,
  ib2,
  cnn,
  rnn,
  kMeans,
  glvq,
  lvq1,
  lvq21,
];

export function findSelector(name: string): Selector {
  return findMethod('selector', selectors, name);
}
