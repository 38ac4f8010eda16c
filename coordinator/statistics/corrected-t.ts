import type { Posterior } from './bayesian.ts';
import { studentTail } from './distributions.ts';
import { TIE } from './ranks.ts';
import { mean, sum } from './sums.ts';
import { type PairedTest, smallestWilcoxonP } from './wilcoxon.ts';

/** The chance that the mean difference exceeds a bound. The variance allows for overlapping training sets. */
function exceedance(differences: readonly number[], folds: number): (bound: number) => number {
  const count = differences.length;
  const centre = mean(differences);
  const variance = sum(differences.map((value) => (value - centre) * (value - centre))) / (count - 1);
  const error = Math.sqrt(variance * (1 / count + 1 / (folds - 1)));
  return (bound) => (error > TIE ? studentTail((bound - centre) / error, count - 1) : Number(centre > bound + TIE));
}

const negated = (values: readonly number[]) => values.map((value) => -value);

/** A few folds often differ by the same number of rows. With no variance, the formulas would be certain of it. */
export function isConstantGap(differences: readonly number[]): boolean {
  return Math.abs(differences[0]) > TIE && differences.every((value) => Math.abs(value - differences[0]) <= TIE);
}

/** Nadeau and Bengio's corrected resampled t-test, on the differences in every fold of every repeat. */
export function correctedT(differences: readonly number[], folds: number): PairedTest {
  const centre = mean(differences);
  if (Math.abs(centre) <= TIE) return { p: 1, direction: 0 };
  const p = isConstantGap(differences)
    ? smallestWilcoxonP(Math.min(differences.length, folds))
    : 2 * exceedance(centre > 0 ? negated(differences) : differences, folds)(0);
  return { p, direction: Math.sign(centre) };
}

/** Student's paired t-test, which takes the differences to be independent. */
export function pairedT(differences: readonly number[]): PairedTest {
  return correctedT(differences, Infinity);
}

/** The corrected test's Bayesian counterpart, the correlated t-test (Benavoli et al., 2017). */
export function bayesianCorrelatedT(differences: readonly number[], folds: number, rope: number): Posterior {
  const better = exceedance(differences, folds)(rope);
  const worse = exceedance(negated(differences), folds)(rope);
  return { better, equal: Math.max(0, 1 - better - worse), worse };
}
