export { subtractRows } from './svm-gradient';
export { useCaches, useGamma, useRows } from './svm-rows';
export { useWorkingMatrix } from './svm-smo';
export { solve, useLimits } from './svm-solver';
export { measureTile, vote, weighTile } from './svm-votes';
