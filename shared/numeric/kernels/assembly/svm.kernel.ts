export { subtractRows } from './svm-gradient';
export { useCaches, useGamma, useRows } from './svm-rows';
export { useWorkingMatrix } from './svm-smo';
export { boundedCount, freeCount, solve, useLimits } from './svm-solver';
export { addTerms, measureTile, vote, weighTile } from './svm-votes';
