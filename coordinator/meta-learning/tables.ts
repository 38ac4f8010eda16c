import { counted } from '../../shared/wording.ts';
import type { CsvRow } from '../report/csv.ts';
import type { Cell, TextTable } from '../report/document.ts';
import { fixed, pValue } from '../report/format.ts';
import type { Case, Relation } from './correlations.ts';
import type { MetaData } from './meta-data.ts';
import { type Importances, type MetaFeatureSet, type MetaModel, REFERENCE_SET, REPEATS } from './meta-models.ts';
import { leafRowsFor, TREES } from './paper-model.ts';

const distinct = <Value>(values: Value[]): Value[] => [...new Set(values)];

/** `80 datasets`, or `78 to 80 datasets` */
function datasetRange(counts: number[]): string {
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  return `${least < most ? `${least} to ` : ''}${counted(most, 'dataset')}`;
}

/** A group of columns for each classifier. The entry of highest `merit` in a group has its first cell in bold. */
function byClassifier<Entry extends { classifier: string }>(
  entries: Entry[],
  heading: string,
  rowOf: (entry: Entry) => string,
  merit: (entry: Entry) => number,
  columns: Record<string, (entry: Entry) => string>,
): Pick<TextTable, 'columns' | 'rows'> {
  const groups = distinct(entries.map(({ classifier }) => classifier)).map((group) => {
    const own = entries.filter(({ classifier }) => classifier === group);
    return { group, best: Math.max(...own.map(merit)), byRow: new Map(own.map((entry) => [rowOf(entry), entry])) };
  });
  const cellsOf = (entry: Entry | undefined, best: number): Cell[] =>
    Object.values(columns).map((write, index) =>
      entry ? { text: write(entry), bold: index === 0 && merit(entry) === best } : { text: '' },
    );
  return {
    columns: [
      { title: heading, isText: true },
      ...groups.flatMap(({ group }) => Object.keys(columns).map((title) => ({ title, group }))),
    ],
    rows: distinct(entries.map(rowOf)).map((row) => [
      row,
      ...groups.flatMap(({ byRow, best }) => cellsOf(byRow.get(row), best)),
    ]),
  };
}

export function relationTable(scenario: Case, relations: Relation[], metric: string): TextTable {
  const training = scenario === 'A' ? 'with no selection' : 'after that selector';
  const gaps = relations.some(({ fit }) => !fit)
    ? ' A blank has under three datasets, or a value that does not vary.'
    : '';
  return {
    kind: 'table',
    name: `case-${scenario}`,
    caption:
      `Case ${scenario}: the compression of all rows against the ${metric} ${training}, over ${datasetRange(relations.map(({ points }) => points.length))}. ` +
      `Pearson's r with its p, and the RMSE and R² of the least-squares line.${gaps}`,
    ...byClassifier(
      relations,
      'selector',
      ({ selector }) => selector,
      ({ fit }) => Math.abs(fit?.r ?? 0),
      {
        r: ({ fit }) => (fit ? fixed(fit.r, 3) : ''),
        p: ({ fit }) => (fit ? pValue(fit.p) : ''),
        RMSE: ({ fit }) => (fit ? fixed(fit.rmse, 3) : ''),
        'R²': ({ fit }) => (fit ? fixed(fit.r * fit.r, 3) : ''),
      },
    ),
  };
}

export function metaModelTable(models: MetaModel[], metric: string): TextTable {
  const counts = models.map(({ estimates }) => estimates.length);
  const folds = distinct(models.map((model) => model.folds)).join(' or ');
  const leaves = distinct(counts.map(leafRowsFor)).join(' or ');
  return {
    kind: 'table',
    name: 'meta-models',
    caption:
      `The error of ${TREES} bagged regression trees (least leaf size ${leaves}) that estimate the ${metric} with no selection: mean and deviation over ` +
      `${REPEATS} x ${folds}-fold cross-validation of ${datasetRange(counts)}. p is the paired t-test against ${REFERENCE_SET}; ` +
      'p corr. allows for the folds sharing datasets, and is the one to trust.',
    ...byClassifier(
      models,
      'features',
      ({ set }) => set,
      ({ rmse }) => -rmse,
      {
        RMSE: ({ rmse }) => fixed(rmse, 4),
        std: ({ std }) => fixed(std, 4),
        p: ({ p }) => (p === undefined ? '' : pValue(p)),
        'p corr.': ({ correctedP }) => (correctedP === undefined ? '' : pValue(correctedP)),
      },
    ),
  };
}

export function correlationRows(relations: Relation[]): CsvRow[] {
  return [
    ['case', 'selector', 'classifier', 'datasets', 'r', 'p', 'rmse', 'r2'],
    ...relations.map(({ fit, points, ...of }) => [
      of.case,
      of.selector,
      of.classifier,
      points.length,
      fit?.r,
      fit?.p,
      fit?.rmse,
      fit && fit.r * fit.r,
    ]),
  ];
}

export function metaModelRows(models: MetaModel[]): CsvRow[] {
  return [
    ['set', 'classifier', 'rmse', 'std', 'p', 'corrected-p', 'datasets'],
    ...models.map(({ set, classifier, rmse, std, p, correctedP, estimates }) => [
      set,
      classifier,
      rmse,
      std,
      p,
      correctedP,
      estimates.length,
    ]),
  ];
}

export function importanceRows(sets: Importances[]): CsvRow[] {
  return [
    ['set', 'feature', 'importance'],
    ...sets.flatMap(({ set, features }) => features.map(({ name, importance }) => [set, name, importance])),
  ];
}

/** The meta-models' inputs and targets, a row for each dataset. */
export function metaFeatureRows({ manifest, datasets }: MetaData, sets: MetaFeatureSet[]): CsvRow[] {
  const features = [...new Map(sets.flatMap((set) => set.features).map((feature) => [feature.name, feature])).values()];
  return [
    [
      'dataset',
      ...features.map(({ name }) => name),
      ...manifest.classifiers.map(({ label }) => `${label} ${manifest.analysis.metric}`),
    ],
    ...datasets.map((dataset) => [
      dataset.name,
      ...features.map(({ read }) => read(dataset)),
      ...manifest.classifiers.map((_, classifier) => dataset.unselected[classifier]),
    ]),
  ];
}
