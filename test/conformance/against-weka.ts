// Sets c4.5 beside Weka's J48 on the same encoded folds of the comparison datasets.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/against-weka.ts WEKA_JAR [DATASET...]
import { c45 } from '../../shared/methods/classifiers/c45.ts';
import { runJ48 } from './j48.ts';
import { comparisonDatasets, encodedFolds, percentRight, reportComparison, scoreFold } from './peer-comparison.ts';

const ALLOWED_GAP_POINTS = 1;

const [wekaJar, ...named] = process.argv.slice(2);
const names = named.length > 0 ? named : comparisonDatasets();
const datasets = await Promise.all(names.map(encodedFolds));
const ours = datasets.map(() => []);
for (const [place, folds] of datasets.entries()) {
  for (const fold of folds) ours[place].push({ 'c4.5': await scoreFold(c45, fold) });
}
const results = runJ48(wekaJar, datasets.flat());
const theirs = datasets.map((folds) =>
  folds.map(({ test }) => {
    const { predicted, ms } = results.shift();
    return { 'c4.5': { accuracy: percentRight(predicted, test), ms } };
  }),
);
reportComparison('c4.5', names, ours, theirs, ALLOWED_GAP_POINTS);
