export { useDistanceCache, useOwnClassCache, useRows } from './svm-distances';
export { subtractRows } from './svm-gradient';
export { useGamma, useKernelCache } from './svm-rows';
export { useWorkingMatrix } from './svm-smo';
export { boundedCount, freeCount, solve, useBounds } from './svm-solver';
export { addTerms, measureTile, storeSums, vote, weighTile } from './svm-votes';
