import { randomStream } from '../../shared/numeric/random.ts';
import { isCrossValidated } from '../../shared/study/manifest.ts';

const COST = { ms: 1.5, host: 'test' };
const specOf = (entry) => (typeof entry === 'string' ? { label: entry } : entry);

/** A score record of two classes with `rows` test rows each; `correct` gives, per cell, the hits in each class. */
export function scoreRecord(rows, correct, inner?) {
  const counts = (cells) => ({
    actual: [rows, rows],
    correct: cells,
    predicted: cells.map(([a, b]) => [a + rows - b, b + rows - a]),
  });
  return { kind: 'score', outer: counts(correct), inner: inner && counts(inner), ...COST };
}

export const failure = (message = 'it broke') => ({ kind: 'failure', cause: 'error', message, ...COST });

/**
 * A run with made-up results. Selectors and classifiers are labels or partial specs. `accuracy` and `compression`
 * give the level for a place `{dataset, selector, classifier, fold}`, and `edit` may replace or drop any record.
 */
export function syntheticRun({
  datasets = 8,
  selectors = ['none', 'enn', 'cnn'],
  classifiers = ['1nn'],
  protocol = {},
  analysis = {},
  noise = 0.02,
  accuracy = ({ selector }) => 0.85 - 0.02 * (selector % 10),
  compression = ({ selector }) => (selector % 10) / 10,
  edit = (record, _place) => record,
  ...rest
} = {}) {
  const folds = protocol.folds ?? 5;
  const names = Array.isArray(datasets) ? datasets : Array.from({ length: datasets }, (_, place) => `data${place}`);
  const manifest = {
    format: 1,
    id: '0123456789abcdef',
    name: 'synthetic',
    protosiftVersion: '0.1.0',
    protocol: { folds, repeats: 1, tuning: 'nested', preprocess: 'per-fold', seed: 1, ...protocol },
    analysis: {
      ...{ metric: 'accuracy', alpha: 0.05, correction: 'holm', bestRank: 'lowest', marks: 'two-sided' },
      baseline: specOf(selectors[0]).label,
      ...analysis,
    },
    datasets: names.map((name, place) => ({
      ...{ name, hash: `hash${place}`, rows: 1000 + place, attributes: 4, columns: 4, classes: ['a', 'b'] },
      ...{ folds, readyMadeFolds: false, generated: true },
    })),
    leftOut: [],
    selectors: selectors.map(specOf).map((spec) => ({ method: spec.label, version: '1', params: {}, ...spec })),
    classifiers: classifiers.map(specOf).map((spec) => ({ method: spec.label, version: '1', grid: [{}], ...spec })),
    measureTime: false,
    ...rest,
  };

  function readFold(dataset, fold, random) {
    const each = (make) =>
      manifest.selectors.map((spec, selector) => {
        const isAsked = isCrossValidated(manifest, manifest.datasets[dataset], spec);
        return make({ dataset, selector, fold }, (record, place) => (isAsked ? edit(record, place) : undefined));
      });
    const score = (place, { grid }) => {
      const level = accuracy(place) + 2 * noise * (random.uniform() - 0.5);
      const hits = () => Math.max(0, Math.min(1000, Math.round(1000 * (level + noise * (random.uniform() - 0.5)))));
      const cells = () => grid.map(() => [hits(), hits()]);
      return scoreRecord(1000, cells(), manifest.protocol.tuning === 'nested' && grid.length > 1 ? cells() : undefined);
    };
    return {
      repeat: Math.floor(fold / folds),
      fold: fold % folds,
      selections: each((place, put) => {
        const after = Math.round(1000 * (1 - compression(place)));
        const classes = { before: [500, 500], after: [Math.ceil(after / 2), Math.floor(after / 2)] };
        return put({ kind: 'selection', before: 1000, after, classes, fingerprint: '', ...COST }, place);
      }),
      timings: each((place, put) =>
        manifest.measureTime ? put({ kind: 'timing', ...COST, ms: 0.1 + place.selector ** 3 }, place) : undefined,
      ),
      scores: each((place, put) =>
        manifest.classifiers.map((spec, classifier) =>
          put(score({ ...place, classifier }, spec), { ...place, classifier }),
        ),
      ),
    };
  }

  return {
    manifest,
    async readDataset(dataset) {
      const random = randomStream({ seed: dataset }, 'data');
      const length = folds * manifest.protocol.repeats;
      return {
        folds: Array.from({ length }, (_, fold) => readFold(dataset, fold, random)),
        compressions: [],
        features: [],
      };
    },
  };
}

/** 27 selectors with long names in several scripts, of which some differ only in the middle. */
export function crowdedRun() {
  const variants = (name) => [3, 5, 7, 9, 11].map(name);
  const selectors = [
    'none',
    { label: 'random-0.3', method: 'random', params: { keep: 0.3 } },
    ...variants((k) => `all-knn(kMin=1, kMax=${k}, variant=authors, ties=first)`),
    ...variants((k) => `отбор-эталонов-по-ближайшим-соседям(k=${k})`),
    ...variants((k) => `Łączenie-sąsiadów-źródłowych-${k}`),
    ...variants((k) => `επιλογή-${k}`),
    ...variants((k) => `ընտրանի-${k}`),
  ];
  return syntheticRun({
    name: 'сравнение',
    datasets: Array.from({ length: 11 }, (_, index) => `набор-данных-с-очень-длинным-названием-${index}`),
    selectors,
    classifiers: ['случайный лес', 'svm'],
    protocol: { folds: 2 },
    accuracy: ({ selector, dataset }) => 0.9 - 0.01 * dataset - 0.004 * selector - 0.01 * ((selector * 7) % 5),
    compression: ({ selector }) => (selector === 1 ? 0.7 : 1 - 0.88 ** selector),
  });
}
