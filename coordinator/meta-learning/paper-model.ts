import type { Points } from '../../shared/numeric/points.ts';
import type { Random } from '../../shared/numeric/random.ts';
import { type BaggedTrees, fitBaggedTrees } from '../../shared/numeric/trees/bagged-regression.ts';
import { heldOut } from './held-out.ts';

export interface Example {
  features: number[];
  target: number;
}

export const TREES = 100;
/** The default of MATLAB's bagged regression trees, which the paper used. */
const LEAF_ROWS = 5;

/** Fewer than 40 datasets get smaller leaves, or their trees could hardly split. */
export function leafRowsFor(datasets: number): number {
  return Math.max(1, Math.min(LEAF_ROWS, Math.floor(datasets / 8)));
}

function pointsOf(examples: readonly Example[]): Points {
  const x = Float64Array.from(examples.flatMap(({ features }) => features));
  return { rows: examples.length, columns: examples[0].features.length, x };
}

/** The meta-model of Blachnik (2017). */
export function fitPaperModel(examples: readonly Example[], minLeafRows: number, random: Random): BaggedTrees {
  const targets = examples.map(({ target }) => target);
  return fitBaggedTrees(pointsOf(examples), targets, { trees: TREES, minLeafRows }, random);
}

export function paperModelEstimates(examples: readonly Example[], foldOf: ArrayLike<number>, random: Random): number[] {
  return heldOut(examples, foldOf, (known) => {
    const { predict } = fitPaperModel(known, leafRowsFor(examples.length), random);
    return (example) => predict(pointsOf([example]))[0];
  });
}
