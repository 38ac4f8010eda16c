export { useOtherClassCache, useOwnClassCache } from './svm-distances';
export { tileRows } from './svm-rbf';
export { useGamma, useKernelCache, usePair } from './svm-rows';
export { useWorkingMatrix } from './svm-smo';
export { boundedCount, freeCount, solve, useBounds } from './svm-solver';
export { addTerms, measureTile, storeSums, vote, weighTile } from './svm-votes';
export { computeGradient, differLittle, listChanges, scaleUp, useTerms } from './svm-warm-start';
