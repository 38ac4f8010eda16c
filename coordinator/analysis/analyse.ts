import { selectorId } from '../../shared/study/keys.ts';
import {
  type DatasetSpec,
  definitionOf,
  isNoSelection,
  type Manifest,
  type SelectorSpec,
} from '../../shared/study/manifest.ts';
import { deviation, mean, sum } from '../statistics/sums.ts';
import { type Contrast, contrastFamily, type ScoreTable } from './contrasts.ts';
import { budgetCurves, type Curves } from './curves.ts';
import { type LeftOut, rankable } from './gaps.ts';
import { type LostClass, lostClasses } from './lost-classes.ts';
import { meanRemoval, type NoiseRemoval } from './noise-levels.ts';
import { affordablePairs, type Ranking, type RankingSettings, rankMethods } from './ranking.ts';
import {
  byNoiseLevel,
  type Gap,
  isMeasured,
  type Measured,
  type RunScores,
  type SelectorScores,
  selectionFor,
} from './scores.ts';
import { againstRandomLine, isOnFront, type RandomStanding } from './trade-off.ts';

/** One point of the metric. */
export const ROPE = 0.01;

/** A selector in the compression-accuracy plane, on the datasets of its measure. */
export interface TradeOff {
  name: string;
  role: 'no-selection' | 'random' | 'control' | 'selector';
  compression: number;
  mean: number;
  rank: number;
  /** Present when selection was timed on all these datasets. */
  seconds?: number;
  onFront: { mean: boolean; rank: boolean };
  /** Present for a selector proper, when the study has plain random samples. */
  versusRandom?: { mean: RandomStanding; rank: RandomStanding };
  /** The worst, on any dataset and with any classifier of the measure. */
  lostClass?: LostClass;
}

/** One column of the rank table. `overall` averages the classifiers within each dataset. */
export interface Measure extends Ranking {
  kind: 'compression' | 'classifier' | 'overall' | 'time';
  name: string;
  /** Its name for a reader, which does not say "all" of some. */
  title: string;
  /** The share of changed labels. Absent in a study without noise. */
  noise?: number;
  /** Those that it averages. */
  classifiers: string[];
  /** By standing, then dataset. */
  values: number[][];
  /** Of the same, over the folds. NaN for a single split. */
  deviations: number[][];
  leftOut: LeftOut[];
  /** By standing. Empty for compression and time. */
  tradeOffs: TradeOff[];
  /** Each matched selector against its random control. */
  controls: Contrast[];
  curves?: Curves;
  /** By standing, of compression under noise: how well the rows removed match those that were changed. */
  removals?: (NoiseRemoval | undefined)[];
}

/** Of one level of noise. */
export interface Analysis extends RunScores {
  /** Absent in a study without noise. */
  noise?: number;
  /** Compression, each classifier, all classifiers when there are several, and time when it was measured. */
  measures: Measure[];
  lostClasses: LostClass[];
}

export interface RunAnalysis extends RunScores {
  /** One for each level of noise; in most studies, just one. */
  levels: Analysis[];
}

type SelectionMean = (standing: number, figure: 'compression' | 'seconds') => number | undefined;
type Reading = (scores: SelectorScores) => Measured | Gap;

/** Whether a measure is in the study's metric. */
export function isQuality({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'classifier' || kind === 'overall';
}

function roleOf(selector: SelectorSpec): TradeOff['role'] {
  if (isNoSelection(selector)) return 'no-selection';
  if (selector.match) return 'control';
  return definitionOf(selector)?.reference === 'chance' ? 'random' : 'selector';
}

const GAP_CAUSES: Partial<Record<string, string>> = { failed: 'failed', pending: 'not finished' };

/** The selectors and datasets that can be ranked together, by their indices in the manifest, and why the others cannot. */
function chooseRanked({ manifest, datasets }: RunScores, read: Reading) {
  const cells = manifest.selectors.map((_, selector) => datasets.map((scores) => read(scores[selector])));
  const asked = [...datasets.keys()].filter((dataset) => cells.every((row) => row[dataset].status !== 'not-asked'));
  const ranked = rankable(
    'selector',
    manifest.selectors.map(({ label }) => label),
    asked.map((dataset) => manifest.datasets[dataset].name),
    cells.map((row) => asked.map((dataset) => GAP_CAUSES[row[dataset].status])),
  );
  for (const [dataset, { name }] of manifest.datasets.entries()) {
    if (!asked.includes(dataset)) ranked.leftOut.push({ kind: 'dataset', name, reason: 'more rows than caseBMaxRows' });
  }
  const kept = ranked.datasets.map((index) => asked[index]);
  const measured = ranked.methods.map((selector) => kept.map((dataset) => cells[selector][dataset] as Measured));
  return { ...ranked, datasets: kept, measured };
}

/** What a test on this dataset alone can go by. Forward in time, block i is tested after training on only i blocks. */
function foldSamples({ folds, split }: DatasetSpec, values: number[][]): Pick<ScoreTable, 'folds' | 'isOneSplit'> {
  if (folds === 1) return { isOneSplit: true };
  const testShare = sum(Array.from({ length: folds }, (_, block) => 1 / (block + 1))) / folds;
  return { folds: { perRepeat: split === 'time' ? Math.floor(1 + 1 / testShare) : folds, values } };
}

function tradeOffsOf(
  selectors: SelectorSpec[],
  { standings }: Ranking,
  meanOf: SelectionMean,
  { analysis }: Manifest,
): TradeOff[] {
  const compressions = standings.map((_, index) => meanOf(index, 'compression') as number);
  const roles = selectors.map(roleOf);
  const judge = (qualities: number[]) => {
    const positions = qualities.map((quality, index) => ({ compression: compressions[index], quality }));
    const samples = positions.filter((_, index) => roles[index] === 'random');
    return positions.map((at) => ({ onFront: isOnFront(at, positions), versusRandom: againstRandomLine(at, samples) }));
  };
  const byMean = judge(standings.map((standing) => standing.mean));
  const byRank = judge(standings.map(({ rank }) => (analysis.bestRank === 'highest' ? rank : -rank)));
  const hasLine = roles.includes('random');
  return standings.map((standing, index) => ({
    name: standing.name,
    role: roles[index],
    compression: compressions[index],
    mean: standing.mean,
    rank: standing.rank,
    seconds: meanOf(index, 'seconds'),
    onFront: { mean: byMean[index].onFront, rank: byRank[index].onFront },
    versusRandom:
      hasLine && roles[index] === 'selector'
        ? { mean: byMean[index].versusRandom, rank: byRank[index].versusRandom }
        : undefined,
  }));
}

/** Each selector that a control matches, with that control. */
function matchedCouples(selectors: SelectorSpec[]): [number, number][] {
  const ids = selectors.map(selectorId);
  return selectors.flatMap(({ match }, control): [number, number][] => {
    const matched = match ? ids.indexOf(selectorId(match)) : -1;
    return matched < 0 ? [] : [[matched, control]];
  });
}

type Subject = Pick<Measure, 'kind' | 'name' | 'title' | 'classifiers'>;

function analyseMeasure(run: Omit<Analysis, 'measures'>, subject: Subject, read: Reading, brief: boolean): Measure {
  const { manifest } = run;
  const { measured, leftOut, ...ranked } = chooseRanked(run, read);
  const selectors = ranked.methods.map((selector) => manifest.selectors[selector]);
  const datasets = ranked.datasets.map((dataset) => manifest.datasets[dataset]);
  const table: ScoreTable = {
    methods: selectors.map(({ label }) => label),
    datasets: datasets.map(({ name }) => name),
    values: measured.map((row) => row.map(({ value }) => value)),
    higherIsBetter: subject.kind !== 'time',
    ...(datasets.length === 1 &&
      foldSamples(
        datasets[0],
        measured.map(([cell]) => cell.folds),
      )),
  };

  const settings: RankingSettings = { ...manifest.analysis, rope: isQuality(subject) ? ROPE : undefined, brief };
  const maxPairs = affordablePairs(datasets.length, manifest.classifiers.length + 2);
  const ranking = rankMethods(table, settings, maxPairs);
  const deviations = measured.map((row) =>
    row.map(({ folds }, at) => (datasets[at].folds > 1 ? deviation(folds) : NaN)),
  );
  const measure: Measure = {
    ...subject,
    ...(run.noise !== undefined && { noise: run.noise }),
    ...ranking,
    values: table.values,
    deviations,
    leftOut,
    tradeOffs: [],
    controls: [],
  };
  if (subject.kind === 'compression' && run.noise) {
    measure.removals = ranked.methods.map((selector) =>
      meanRemoval(ranked.datasets.map((dataset) => run.datasets[dataset][selector].noise)),
    );
  }
  if (!isQuality(measure) || brief) return measure;

  const averaged = subject.classifiers.map((name) => manifest.classifiers.findIndex(({ label }) => label === name));
  const meanOf: SelectionMean = (index, figure) => {
    const cells = ranked.datasets.map((dataset) =>
      averaged.map((classifier) => selectionFor(run.datasets[dataset][ranked.methods[index]], classifier)[figure]),
    );
    if (!cells.every((row) => row.every(isMeasured))) return undefined;
    // Most selectors keep the same rows for all classifiers, and a mean of equal numbers would only add rounding.
    return mean(cells.map((row) => mean([...new Set(row)].map(({ value }) => value))));
  };
  const lost = run.lostClasses.filter(({ classifier }) => subject.classifiers.includes(classifier));
  measure.tradeOffs = tradeOffsOf(selectors, ranking, meanOf, manifest).map((tradeOff) => ({
    ...tradeOff,
    lostClass: lost.find(({ selector }) => selector === tradeOff.name),
  }));
  measure.controls = contrastFamily(table, matchedCouples(selectors), { ...settings, marks: 'two-sided' });
  const compressions = measure.tradeOffs.map(({ compression }) => compression);
  measure.curves = budgetCurves(table, selectors, compressions, settings, maxPairs);
  return measure;
}

/** The mean of some classifiers. A score counts only beside its compression, so that the two can be plotted together. */
function readClassifiers(classifiers: number[]): Reading {
  return ({ scores, compression }) => {
    const cells = classifiers.map((classifier): Measured | Gap => scores[classifier]);
    const gaps = [...cells, compression].filter((cell) => !isMeasured(cell));
    if (gaps.length > 0 || !cells.every(isMeasured)) return gaps.find(({ status }) => status === 'failed') ?? gaps[0];
    if (cells.length === 1) return cells[0];
    const folds = cells[0].folds.map((_, fold) => mean(cells.map((cell) => cell.folds[fold])));
    return { status: 'complete', value: mean(cells.map(({ value }) => value)), folds };
  };
}

/** The ranks and tests of one level of noise. `brief` stops at ranks, means and marks, which is much quicker. */
export function analyse(scores: RunScores, { brief = false } = {}): Analysis {
  const run = { ...scores, noise: scores.manifest.datasets[0]?.noise, lostClasses: lostClasses(scores) };
  const labels = run.manifest.classifiers.map(({ label }) => label);
  const measure = (kind: Measure['kind'], name: string, read: Reading, classifiers: string[] = [], title = name) =>
    analyseMeasure(run, { kind, name, title, classifiers }, read, brief);
  const perClassifier = labels.map((label, index) => measure('classifier', label, readClassifiers([index]), [label]));
  const measures = [measure('compression', 'compression', ({ compression }) => compression), ...perClassifier];

  const usable = [...labels.keys()].filter((index) => perClassifier[index].datasets.length > 0);
  if (usable.length > 1) {
    const title = usable.length < labels.length ? `${usable.length} of ${labels.length} classifiers` : undefined;
    const averaged = usable.map((index) => labels[index]);
    const overall = measure('overall', 'all classifiers', readClassifiers(usable), averaged, title);
    for (const { name, datasets } of perClassifier) {
      if (datasets.length === 0) overall.leftOut.push({ kind: 'classifier', name, reason: 'no complete results' });
    }
    measures.push(overall);
  }
  if (run.manifest.measureTime) measures.push(measure('time', 'selection time', ({ seconds }) => seconds));
  return { ...run, measures };
}

/** All ranks and tests of a run, finished or not. */
export function analyseRun(scores: RunScores, options?: { brief: boolean }): RunAnalysis {
  return { ...scores, levels: byNoiseLevel(scores).map((level) => analyse(level, options)) };
}
