import { selectorId } from '../../shared/study/keys.ts';
import { isNoSelection, type Manifest, type SelectorSpec } from '../../shared/study/manifest.ts';
import { quotedList } from '../../shared/wording.ts';
import { mean } from '../statistics/sums.ts';
import { completeBlock } from './complete-block.ts';
import { type Contrast, contrastFamily, type ScoreTable } from './contrasts.ts';
import { affordablePairs, type Ranking, type RankingSettings, rankMethods } from './ranking.ts';
import { type Gap, isMeasured, type Measured, type RunScores, type SelectorScores } from './scores.ts';
import { againstRandomLine, isOnFront, type RandomVerdict } from './trade-off.ts';

/** One point of the metric. */
export const ROPE = 0.01;

export interface LeftOut {
  kind: 'dataset' | 'selector' | 'classifier' | 'method';
  name: string;
  reason: string;
}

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
  versusRandom?: { mean: RandomVerdict; rank: RandomVerdict };
}

/** One column of the rank table. `overall` averages the classifiers within each dataset. */
export interface Measure extends Ranking {
  kind: 'compression' | 'classifier' | 'overall' | 'time';
  name: string;
  /** By standing, then dataset. */
  values: number[][];
  leftOut: LeftOut[];
  /** By standing. Empty for compression and time. */
  tradeOffs: TradeOff[];
  /** Each matched selector against its random control. */
  controls: Contrast[];
}

export interface Analysis extends RunScores {
  /** Compression, each classifier, all classifiers when there are several, and time when it was measured. */
  measures: Measure[];
}

type Reading = (scores: SelectorScores) => Measured | Gap;

/** Whether a measure is in the study's metric. */
export function isQuality({ kind }: Pick<Measure, 'kind'>): boolean {
  return kind === 'classifier' || kind === 'overall';
}

function roleOf(selector: SelectorSpec): TradeOff['role'] {
  if (isNoSelection(selector)) return 'no-selection';
  if (selector.match) return 'control';
  return selector.method === 'random' && !selector.plugin ? 'random' : 'selector';
}

/** `failed for "enn"; not finished for "cnn", "ib2"` */
function explainGaps(cells: (Measured | Gap)[], names: string[], preposition: string): string {
  return Object.entries({ failed: 'failed', pending: 'not finished' })
    .map(([status, words]) => ({ words, which: names.filter((_, place) => cells[place].status === status) }))
    .filter(({ which }) => which.length > 0)
    .map(({ words, which }) => `${words} ${preposition} ${quotedList(which)}`)
    .join('; ');
}

/** The selectors and datasets that can be ranked together, and why the others cannot. */
function chooseBlock({ manifest, datasets }: RunScores, read: Reading) {
  const cells = manifest.selectors.map((_, selector) => datasets.map((scores) => read(scores[selector])));
  const isAsked = datasets.map((_, dataset) => cells.every((row) => row[dataset].status !== 'not-asked'));
  const block = completeBlock(cells.map((row) => row.map(({ status }, at) => isAsked[at] && status === 'complete')));

  const [keptSelectors, keptDatasets] = [new Set(block.methods), new Set(block.datasets)];
  const datasetNames = manifest.datasets.map(({ name }) => name);
  const labels = block.methods.map((selector) => manifest.selectors[selector].label);
  const leftOut: LeftOut[] = [];
  for (const [selector, { label }] of manifest.selectors.entries()) {
    const reason = keptSelectors.has(selector) ? '' : explainGaps(cells[selector], datasetNames, 'on');
    if (reason) leftOut.push({ kind: 'selector', name: label, reason });
  }
  for (const [dataset, name] of datasetNames.entries()) {
    if (keptDatasets.has(dataset)) continue;
    const column = block.methods.map((selector) => cells[selector][dataset]);
    const reason = isAsked[dataset] ? explainGaps(column, labels, 'for') : 'more rows than caseBMaxRows';
    if (reason) leftOut.push({ kind: 'dataset', name, reason });
  }
  const measured = block.methods.map((selector) =>
    block.datasets.map((dataset) => cells[selector][dataset] as Measured),
  );
  return { block, labels, measured, leftOut };
}

function placeSelectors(
  selectors: SelectorSpec[],
  { standings }: Ranking,
  meanOf: (place: number, read: Reading) => number | undefined,
  { analysis }: Manifest,
): TradeOff[] {
  const compressions = standings.map((_, place) => meanOf(place, (scores) => scores.compression) as number);
  const roles = selectors.map(roleOf);
  const judge = (qualities: number[]) => {
    const positions = qualities.map((quality, place) => ({ compression: compressions[place], quality }));
    const samples = positions.filter((_, place) => roles[place] === 'random');
    return positions.map((at) => ({ onFront: isOnFront(at, positions), verdict: againstRandomLine(at, samples) }));
  };
  const byMean = judge(standings.map((standing) => standing.mean));
  const byRank = judge(standings.map(({ rank }) => (analysis.bestRank === 'highest' ? rank : -rank)));
  const hasLine = roles.includes('random');
  return standings.map((standing, place) => ({
    name: standing.name,
    role: roles[place],
    compression: compressions[place],
    mean: standing.mean,
    rank: standing.rank,
    seconds: meanOf(place, (scores) => scores.seconds),
    onFront: { mean: byMean[place].onFront, rank: byRank[place].onFront },
    versusRandom:
      hasLine && roles[place] === 'selector' ? { mean: byMean[place].verdict, rank: byRank[place].verdict } : undefined,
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

function analyseMeasure(run: RunScores, kind: Measure['kind'], name: string, read: Reading, brief: boolean): Measure {
  const { manifest } = run;
  const { block, labels, measured, leftOut } = chooseBlock(run, read);
  const datasets = block.datasets.map((dataset) => manifest.datasets[dataset]);
  const table: ScoreTable = {
    methods: labels,
    datasets: datasets.map((dataset) => dataset.name),
    values: measured.map((row) => row.map(({ value }) => value)),
    higherIsBetter: kind !== 'time',
  };
  if (datasets.length === 1)
    table.folds = { perRepeat: datasets[0].folds, values: measured.map(([cell]) => cell.folds) };

  const settings: RankingSettings = { ...manifest.analysis, rope: isQuality({ kind }) ? ROPE : undefined, brief };
  const ranking = rankMethods(table, settings, affordablePairs(datasets.length, manifest.classifiers.length + 2));
  const measure: Measure = { kind, name, ...ranking, values: table.values, leftOut, tradeOffs: [], controls: [] };
  if (!isQuality(measure) || brief) return measure;

  const selectors = block.methods.map((selector) => manifest.selectors[selector]);
  const meanOf = (place: number, other: Reading) => {
    const cells = block.datasets.map((dataset) => other(run.datasets[dataset][block.methods[place]]));
    return cells.every(isMeasured) ? mean(cells.map(({ value }) => value)) : undefined;
  };
  measure.tradeOffs = placeSelectors(selectors, ranking, meanOf, manifest);
  measure.controls = contrastFamily(table, matchedCouples(selectors), { ...settings, marks: 'two-sided' });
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

/** All ranks and tests of a run, finished or not. `brief` stops at ranks, means and marks, which is much quicker. */
export function analyse(run: RunScores, { brief = false } = {}): Analysis {
  const { classifiers, measureTime } = run.manifest;
  const measure = (kind: Measure['kind'], name: string, read: Reading) => analyseMeasure(run, kind, name, read, brief);
  const perClassifier = classifiers.map(({ label }, place) => measure('classifier', label, readClassifiers([place])));
  const measures = [measure('compression', 'compression', (scores) => scores.compression), ...perClassifier];

  const usable = [...classifiers.keys()].filter((place) => perClassifier[place].datasets.length > 0);
  if (usable.length > 1) {
    const overall = measure('overall', 'all classifiers', readClassifiers(usable));
    for (const { name, datasets } of perClassifier) {
      if (datasets.length === 0) overall.leftOut.push({ kind: 'classifier', name, reason: 'no complete results' });
    }
    measures.push(overall);
  }
  if (measureTime) measures.push(measure('time', 'selection time', (scores) => scores.seconds));
  return { ...run, measures };
}
