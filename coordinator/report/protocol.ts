// How a run was carried out, in words. Each clause stands only if the manifest shows that it applied.

import { DEFAULT_ENCODING, type EncodingSettings } from '../../shared/data/encoding.ts';
import {
  type DatasetSpec,
  hasNominalColumns,
  type Manifest,
  methodsIn,
  type SelectorSpec,
} from '../../shared/study/manifest.ts';
import { budgetOf } from '../../shared/study/variants.ts';
import { counted } from '../../shared/wording.ts';
import { noiseLevels } from '../analysis/noise-levels.ts';
import { sum } from '../statistics/sums.ts';
import { describeParams, listedInFull, significant } from './format.ts';

const SCALINGS: Record<EncodingSettings['scale'], string> = {
  range: 'columns were scaled to the range 0 to 1',
  standard: 'columns were scaled to mean 0 and deviation 1',
  none: 'nothing was scaled',
  'unit-length': 'rows were scaled to unit length',
};
const NOMINAL_ENCODINGS: Record<EncodingSettings['nominal'], string> = {
  'class-rates': 'were encoded by the rate of each class among the rows of their value (a supervised encoding)',
  'one-hot': 'were encoded one-hot',
};

const percentages = (shares: number[]) => listedInFull(shares.map((share) => `${significant(100 * share, 12)}%`));
const total = (datasets: DatasetSpec[], key: 'copies' | 'withheld') => sum(datasets.map((spec) => spec[key] ?? 0));

/** A manifest holds each once for every level of noise. */
export function distinctDatasets({ datasets }: Manifest): DatasetSpec[] {
  return [...new Map(datasets.map((dataset) => [dataset.name, dataset])).values()];
}

function splitOf({ split, readyMadeFolds, groups, folds }: DatasetSpec): string {
  if (split === 'fixed') return 'one fixed split into training and test rows';
  if (split === 'time') return `validation forward in time on ${counted(folds, 'block')}`;
  if (readyMadeFolds) return 'cross-validation on ready-made folds';
  return `stratified ${folds}-fold cross-validation${groups ? ' of whole groups' : ''}`;
}

export function describeSplits(manifest: Manifest): string {
  const { protocol } = manifest;
  const splits = distinctDatasets(manifest).map(splitOf);
  const kinds = [...new Set(splits)].map((kind, _, all) =>
    all.length > 1 ? `${kind} (${counted(splits.filter((other) => other === kind).length, 'dataset')})` : kind,
  );
  return `${listedInFull(kinds)}${protocol.repeats > 1 ? `, repeated ${protocol.repeats} times` : ''}`;
}

function tunedIn({ classifiers, selectors }: Manifest) {
  return {
    classifiers: classifiers.filter(({ grid }) => grid.length > 1).map(({ label }) => label),
    selectors: selectors.filter(({ candidates }) => candidates),
  };
}

/** In one line. */
export function describeProtocol(manifest: Manifest): string {
  const { tuning, preprocess, seed, encoding } = manifest.protocol;
  const tuned = tunedIn(manifest);
  const how = tuning === 'nested' ? 'nested tuning' : 'best-of-grid tuning (optimistic: chosen on the test folds)';
  const copies = total(distinctDatasets(manifest), 'copies');
  return [
    describeSplits(manifest),
    noiseLevels(manifest).some(Boolean) && `label noise of ${percentages(noiseLevels(manifest))}`,
    copies > 0 && `${counted(copies, 'copied row')} never on both sides of a split`,
    tuned.classifiers.length + tuned.selectors.length > 0 ? how : 'nothing tuned',
    encoding && `encoding ${encoding.nominal}, scale ${encoding.scale}`,
    `preprocessing fitted ${preprocess === 'per-fold' ? 'per fold' : 'on the whole dataset (it sees the test rows)'}`,
    `seed ${seed}`,
  ]
    .filter(Boolean)
    .join('; ');
}

type Sentence = string | false;

export function noiseSentences(manifest: Manifest): Sentence[] {
  const levels = noiseLevels(manifest);
  if (!levels.some(Boolean)) return [];
  return [
    `Label noise of ${percentages(levels)} was added before preprocessing: that share of each fold's training labels was moved to another class at random, alike for all methods. Test labels stayed clean.`,
    levels.length > 1 && 'Each level was ranked and tested by itself.',
  ];
}

export function dataSentences(manifest: Manifest): Sentence[] {
  const { protocol } = manifest;
  const datasets = distinctDatasets(manifest);
  const { nominal, scale } = protocol.encoding ?? DEFAULT_ENCODING;
  const where = (applies: (dataset: DatasetSpec) => unknown) => {
    const { length } = datasets.filter(applies);
    return length > 0 && (datasets.length > 1 ? ` in ${counted(length, 'dataset')}` : ' in the dataset');
  };
  const [grouped, timed] = [where(({ groups }) => groups), where(({ split }) => split === 'time')];
  const [copied, withNominal] = [where(({ copies }) => copies), where(hasNominalColumns)];
  const independent = where(({ copies }) => !copies);
  const withheld = total(datasets, 'withheld');
  return [
    grouped && `No group of rows${grouped} spanned training and test rows.`,
    timed && `Each block of time${timed} was tested after training on the blocks before it.`,
    copied &&
      `Copies (${counted(total(datasets, 'copies'), 'row')}${copied}) were never trained on while their like was tested.`,
    withheld > 0 &&
      `Up to ${counted(withheld, 'training row')} of a fold had to be left out, as copies or groups of test rows.`,
    independent && `Any equal rows${independent} were treated as independent.`,
    withNominal && `Nominal attributes${withNominal} ${NOMINAL_ENCODINGS[nominal]}.`,
    `Any missing number was replaced by its column's mean, and ${SCALINGS[scale]}.`,
    protocol.preprocess === 'per-fold'
      ? 'This preprocessing was fitted on the training rows alone.'
      : 'This preprocessing was fitted on the whole dataset, test rows included.',
  ];
}

export function tuningSentences(manifest: Manifest): Sentence[] {
  const { classifiers, selectors } = tunedIn(manifest);
  const withParameters = selectors.map(
    ({ label, candidates = [] }) => `${listedInFull(Object.keys(candidates[0].values))} of ${label}`,
  );
  const tuned = [
    ...(classifiers.length > 0 ? [`the hyperparameters of ${listedInFull(classifiers)}`] : []),
    ...withParameters,
  ];
  if (tuned.length === 0) return ['No hyperparameter was tuned.'];
  const how =
    manifest.protocol.tuning === 'nested'
      ? 'on inner splits of each training part, where selection was repeated'
      : 'by the best score on the test rows, which is optimistic';
  return [`We chose ${tuned.join(', and ')} ${how}.`];
}

/** What a selector does beyond its method, each as a predicate. */
export function traitsOf(spec: SelectorSpec): string[] {
  const { method, inputs = [], match, guide, protect, params } = spec;
  const budget = budgetOf(spec);
  const settings = describeParams(params);
  const traits: Sentence[] = [
    inputs.length > 0 &&
      `wrapped ${listedInFull(inputs.map((input) => input.method))} in "${method}"${settings && ` (${settings})`}`,
    match !== undefined && `kept as many rows as ${match.label}`,
    guide !== undefined && `was guided by ${guide === 'scored' ? 'the classifier being scored' : guide.label}`,
    budget !== undefined && params.balance === 'equal' && 'shared its budget equally among the classes',
    budget !== undefined && params.balance === 'free' && 'spent its budget without class quotas',
    protect !== undefined &&
      `kept every row of ${protect === 'minority' ? 'the rarest class' : listedInFull(protect.map((name) => `class "${name}"`))}`,
  ];
  return traits.filter((trait) => trait !== false);
}

export function selectorSentences({ selectors }: Manifest): Sentence[] {
  const budgets = selectors.flatMap((spec) => budgetOf(spec) ?? []);
  const sizes = (unit: 'keep' | 'rows') =>
    [...new Set(budgets.flatMap((budget): number[] => (unit in budget ? Object.values(budget) : [])))].sort(
      (a, b) => a - b,
    );
  const [shares, counts] = [sizes('keep'), sizes('rows')];
  const spans = [
    shares.length > 0 && `${percentages(shares)} of the training rows`,
    counts.length > 0 && `${listedInFull(counts.map(String))} rows`,
  ];

  const labelsByTrait = new Map<string, Set<string>>();
  for (const spec of selectors.flatMap(methodsIn)) {
    if ('grid' in spec) continue;
    for (const trait of traitsOf(spec))
      labelsByTrait.set(trait, (labelsByTrait.get(trait) ?? new Set()).add(spec.label));
  }
  return [
    budgets.length > 0 && `Budgets were ${spans.filter(Boolean).join(', and ')}.`,
    ...[...labelsByTrait].map(([trait, labels]) =>
      labels.size > 1
        ? `Each of ${listedInFull([...labels])} ${trait}.`
        : `The selector ${listedInFull([...labels])} ${trait}.`,
    ),
  ];
}
