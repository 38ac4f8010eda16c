import type { Citation } from '../../shared/methods/method.ts';
import { packageVersion } from '../../shared/package-files.ts';
import {
  type ClassifierSpec,
  isNoSelection,
  type Manifest,
  methodsIn,
  type SelectorSpec,
} from '../../shared/study/manifest.ts';
import { counted } from '../../shared/wording.ts';
import { isQuality, type Measure, type RunAnalysis } from '../analysis/analyse.ts';
import { isMeasured } from '../analysis/scores.ts';
import { MAX_EXACT_PAIRS } from '../statistics/wilcoxon.ts';
import { citationOf, SOURCES } from './citations.ts';
import { listedInFull, metricName } from './format.ts';
import { describeLevel, ONE_SPLIT } from './notes.ts';
import {
  dataSentences,
  describeSplits,
  distinctDatasets,
  noiseSentences,
  selectorSentences,
  tuningSentences,
} from './protocol.ts';

export type Cite = (...sources: Citation[]) => string;

/** The run as far as it has scores. */
function scoredPart({ manifest, datasets }: RunAnalysis): Manifest {
  const isScored = datasets.map((bySelector) => bySelector.map(({ scores }) => scores.map(isMeasured)));
  return {
    ...manifest,
    datasets: manifest.datasets.filter((_, dataset) => isScored[dataset].flat().includes(true)),
    selectors: manifest.selectors.filter((_, selector) => isScored.some((table) => table[selector].includes(true))),
    classifiers: manifest.classifiers.filter((_, index) => isScored.some((table) => table.some((row) => row[index]))),
  };
}

/** The paragraph is pasted into papers without the report's notes on what was left out. */
function gapSentences(planned: Manifest, done: Manifest, ranked: Measure[]): (string | false)[] {
  const namesIn = ({ selectors, classifiers, datasets }: Manifest) => [
    ...selectors.map(({ label }) => `the selector ${label}`),
    ...classifiers.map(({ label }) => `the classifier ${label}`),
    ...datasets.map(({ name }) => `the dataset ${name}`),
  ];
  const scored = new Set(namesIn(done));
  const absent = [...new Set(namesIn(planned))].filter((name) => !scored.has(name));
  const fewestSelectors = Math.min(done.selectors.length, ...ranked.map(({ order }) => order.length));
  const fewestDatasets = Math.min(distinctDatasets(done).length, ...ranked.map(({ datasets }) => datasets.length));
  return [
    absent.length > 0 && `There is no complete result for ${listedInFull(absent)}, which these counts leave out.`,
    (fewestSelectors < done.selectors.length || fewestDatasets < distinctDatasets(done).length) &&
      `Not every combination has a result, so rankings rest on as few as ${counted(fewestSelectors, 'selector')} and ${counted(fewestDatasets, 'dataset')}.`,
  ];
}

/** Each method once, with its source; also those that only guide or are wrapped. */
function methodSentences({ selectors, classifiers }: Manifest, cite: Cite): string[] {
  const named = (specs: (SelectorSpec | ClassifierSpec)[]) => {
    const names = specs.map((spec) => {
      const citation = citationOf(spec);
      if (citation) return `${spec.method} (${cite(citation)})`;
      return spec.plugin ? `the plug-in ${spec.method}` : spec.method;
    });
    return listedInFull([...new Set(names)]);
  };
  const selecting = selectors.flatMap(methodsIn).filter((spec) => !('grid' in spec || isNoSelection(spec)));
  const selection = selecting.length > 0 ? `Rows were selected by ${named(selecting)}.` : '';
  return [selection, `Test rows were classified by ${named(classifiers)}.`];
}

function describeScores({ analysis, datasets }: Manifest): string {
  const name = `${metricName(analysis)}${analysis.metric === 'auc' ? ' of each class against the rest' : ''}`;
  if (datasets.every(({ folds }) => folds === 1)) return `${name} on the test rows`;
  if (analysis.metric === 'auc') return `${name}, averaged over the folds and then the classes`;
  return `${name}, ${analysis.metric === 'accuracy' ? 'the mean over folds' : 'from the counts pooled over the folds of each repeat'}`;
}

function testSentences({ analysis }: Manifest, ranked: Measure[], cite: Cite): (string | false)[] {
  const contrastsIn = ({ standings, pairs, controls }: Measure) => [
    ...standings.flatMap(({ versusBaseline }) => versusBaseline ?? []),
    ...pairs,
    ...controls,
  ];
  const uses = (test: Measure['test'], isWanted = (_: { posterior?: unknown }) => true) =>
    ranked.some((measure) => measure.test === test && contrastsIn(measure).some(isWanted));
  const isTested = uses('wilcoxon') || uses('corrected-t');
  const hasBaseline = ranked.some(({ standings }) => standings.some(({ versusBaseline }) => versusBaseline));
  const bayesian = [
    uses('wilcoxon', ({ posterior }) => Boolean(posterior)) && 'signed-rank test',
    uses('corrected-t', ({ posterior }) => Boolean(posterior)) && 'correlated t-test',
  ].filter(Boolean);
  const foldValues =
    analysis.metric === 'accuracy' ? '' : ', on jackknife pseudo-values where a fold has no score of its own';
  return [
    hasBaseline && `The baseline was "${analysis.baseline}".`,
    ranked.some(({ friedman }) => friedman) &&
      `Selectors were ranked on each dataset (${cite(SOURCES.demsar)}), and their ranks compared by Friedman's test (${cite(SOURCES.friedman, SOURCES.imanDavenport)}) and Nemenyi's critical difference (${cite(SOURCES.nemenyi)}).`,
    uses('wilcoxon') &&
      `Pairs were compared by the signed-rank test (${cite(SOURCES.wilcoxon)}), exact for up to ${MAX_EXACT_PAIRS} datasets.`,
    uses('corrected-t') &&
      `On a single dataset, selectors were compared by the corrected resampled t-test (${cite(SOURCES.nadeauBengio)})${foldValues}.`,
    uses('none') && `${isTested ? 'Some differences were' : 'Differences were'} not tested, since ${ONE_SPLIT}.`,
    isTested &&
      `Tests used ${describeLevel(analysis)}${analysis.correction === 'holm' ? ` (${cite(SOURCES.holm)})` : ''}.`,
    isTested &&
      hasBaseline &&
      analysis.marks === 'paper' &&
      'Against the baseline, the test for a gain was one-sided and that for a loss two-sided.',
    bayesian.length > 0 &&
      `Probabilities come from the Bayesian ${bayesian.join(' and ')} (${cite(SOURCES.benavoli)}), with a region of practical equivalence of one point.`,
    ranked.some(({ curves }) => curves?.areas) &&
      "A method's budgets were also compared as one, by the area under its curve over the budgets that the methods shared.",
    ranked.some(({ controls }) => controls.length > 0) && 'Selectors were also set against controls of their own size.',
    ranked.some(({ tradeOffs }) => tradeOffs.some(({ versusRandom }) => versusRandom)) &&
      `The comparison with random sampling follows an earlier study (${cite(SOURCES.blachnikKordos)}).`,
  ];
}

/** What was done, for a paper. */
export function methodsParagraph(analysis: RunAnalysis, cite: Cite): string {
  const { manifest } = analysis;
  const measures = analysis.levels.flatMap((level) => level.measures);
  const done = scoredPart(analysis);
  if (done.datasets.length === 0) return 'No score is complete, so there is nothing to describe.';
  const ranked = measures.filter((measure) => isQuality(measure) && measure.order.length > 1);
  const versions = [...new Set([manifest.protosiftVersion, packageVersion()])].join(' and, for the analysis, ');
  return [
    `We compared ${counted(done.selectors.length, 'selector')} with ${counted(done.classifiers.length, 'classifier')} on ${counted(distinctDatasets(done).length, 'dataset')}, using protosift ${versions} (run ${manifest.id}, seed ${manifest.protocol.seed}).`,
    ...gapSentences(manifest, done, ranked),
    ...methodSentences(done, cite),
    `We used ${describeSplits(done)}; all methods shared the same splits, and selection saw their training rows only.`,
    ...noiseSentences(done),
    ...dataSentences(done),
    ...selectorSentences(done),
    ...tuningSentences(done),
    `Scores are ${describeScores(done)}; compression is the share of training rows removed.`,
    measures.some(({ kind, order }) => kind === 'time' && order.length > 0) &&
      'Each selection was timed alone and uncached.',
    ...testSentences(manifest, ranked, cite),
    manifest.meta &&
      `For meta-learning, compression was also measured once on all rows of each dataset (${cite(SOURCES.blachnik)}).`,
  ]
    .filter(Boolean)
    .join(' ');
}
