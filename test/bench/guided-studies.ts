import { builtInStudyFile } from '../../coordinator/study/built-in.ts';
import { readStudyFile } from '../../coordinator/study/study-source.ts';
import { findSelector } from '../../shared/methods/selectors/registry.ts';
import { outputOf } from '../../shared/methods/selectors/selector.ts';
import { printTable } from './measure.ts';

const BUDGETS = [0.1, 0.3];
const NOISE = 0.2;

const comparison = readStudyFile(builtInStudyFile('comparison')).value;
const base = { ...comparison, analysis: {} };
const labelled = (label, parameters) =>
  BUDGETS.map((keep) => ({ method: 'guided', keep, label: `${label}(${keep})`, ...parameters }));
const classifiers = (...names) => comparison.classifiers.filter((entry) => names.includes(entry.method ?? entry));
const noFilter = comparison.selectors.filter(({ method }) => method === 'none');
/** The paper's other filters keep more than 0.3. */
const rivals = comparison.selectors.filter(({ method, keep }) => keep || /^(ib2|icf|ccis|drop\d)$/.test(method));

/** Variations of the study `comparison`, on its datasets and folds. */
export const GUIDED_STUDIES = {
  rows: {
    ...base,
    selectors: [...noFilter, ...rivals, ...labelled('guided')],
    classifiers: [...comparison.classifiers, 'boosting'],
  },
  prototypes: {
    ...base,
    selectors: labelled('prototypes', { prototypes: true }),
    classifiers: classifiers('1nn', 'knn', 'svm'),
  },
  noise: {
    ...base,
    noise: [NOISE],
    selectors: [...noFilter, ...labelled('guided')],
    classifiers: classifiers('1nn', 'c4.5'),
  },
};

/** `scores` are the three studies' rows. A filter keeps as few rows if its mean share, to a percent, is no more. */
export function printGuidedTables(scores) {
  const mean = (value, selector, classifier, noise = 0) => {
    const rows = scores.filter(
      (row) => row.selector === selector && row.classifier === classifier && (row.noise ?? 0) === noise,
    );
    return rows.length > 0 ? (100 * rows.reduce((sum, row) => sum + value(row), 0)) / rows.length : undefined;
  };
  const accuracy = (...of) => mean(({ metrics }) => metrics.accuracy, ...of)?.toFixed(2);
  const balanced = (...of) => mean(({ metrics }) => metrics['balanced-accuracy'], ...of)?.toFixed(2);
  const kept = (selector) => Math.round(mean(({ compression }) => 1 - compression, selector, '1nn')) / 100;
  const best = (filters, classifier) => {
    const [{ label }] = filters.toSorted((a, b) => accuracy(b.label, classifier) - accuracy(a.label, classifier));
    return `${accuracy(label, classifier)} ${label}`;
  };
  for (const keep of BUDGETS) {
    const asFew = rivals.filter(({ label }) => kept(label) <= keep);
    const real = asFew.filter(({ method }) => outputOf(findSelector(method), {}) === 'rows');
    const rows = [...new Set(scores.map(({ classifier }) => classifier))].map((classifier) => ({
      classifier,
      'all rows': accuracy('No filter', classifier),
      'best filter': best(asFew, classifier),
      'best with real rows': best(real, classifier),
      guided: accuracy(`guided(${keep})`, classifier),
      prototypes: accuracy(`prototypes(${keep})`, classifier),
      'balanced: random': balanced(`Rnd(${keep})`, classifier),
      'balanced: guided': balanced(`guided(${keep})`, classifier),
      'noise: all rows': accuracy('No filter', classifier, NOISE),
      'noise: guided': accuracy(`guided(${keep})`, classifier, NOISE),
    }));
    printTable(`Mean accuracy in percent, keeping ${keep}`, rows);
  }
}
