import { findMethod } from '../method.ts';
import { ccis } from './ccis.ts';
import { chain } from './chain.ts';
import { cnn, ib2, rnn } from './cnn.ts';
import { confident } from './confident.ts';
import { drop1, drop2, drop3, drop4, drop5 } from './drop.ts';
import { allKnn, enn, renn } from './enn.ts';
import { bagging, vote } from './ensembles.ts';
import { facilityLocation } from './facility-location.ts';
import { fcnn } from './fcnn.ts';
import { guided } from './guided.ts';
import { hardness } from './hardness.ts';
import { hmnE, hmnEi } from './hmn.ts';
import { icf } from './icf.ts';
import { kCenter } from './k-center.ts';
import { kMeans } from './k-means.ts';
import { knnShapley } from './knn-shapley.ts';
import { ldis } from './ldis.ts';
import { lsbo, lssm } from './lssm.ts';
import { glvq, lvq1, lvq21 } from './lvq.ts';
import { mss } from './mss.ts';
import { ncr } from './ncr.ts';
import { nearMiss } from './near-miss.ts';
import { none } from './none.ts';
import { oss } from './oss.ts';
import { parts } from './parts.ts';
import { gge, rnge } from './proximity-graphs.ts';
import { randomSample } from './random.ts';
import { rmhc } from './rmhc.ts';
import type { Selector } from './selector.ts';
import { ssma } from './ssma.ts';
import { tomek } from './tomek.ts';
import { twinning } from './twinning.ts';
import { uncertainty } from './uncertainty.ts';

export const selectors: readonly Selector[] = [
  none,
  randomSample,
  guided,
  enn,
  renn,
  allKnn,
  tomek,
  lssm,
  ib2,
  cnn,
  rnn,
  fcnn,
  mss,
  gge,
  rnge,
  drop1,
  drop2,
  drop3,
  drop4,
  drop5,
  icf,
  lsbo,
  hmnE,
  hmnEi,
  ccis,
  glvq,
  lvq1,
  lvq21,
  kMeans,
  ldis,
  rmhc,
  ssma,
  kCenter,
  facilityLocation,
  twinning,
  knnShapley,
  uncertainty,
  hardness,
  confident,
  nearMiss,
  oss,
  ncr,
];

/** They take other selectors, and a study writes them as `{ chain: [enn, cnn] }`. */
export const wrappers: readonly Selector[] = [chain, vote, bagging, parts];

export const selectorsAndWrappers = [...selectors, ...wrappers];

export function findSelector(name: string): Selector {
  return findMethod('selector', selectorsAndWrappers, name);
}
