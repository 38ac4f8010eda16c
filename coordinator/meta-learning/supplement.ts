import { counted } from '../../shared/wording.ts';
import type { RunScores } from '../analysis/scores.ts';
import { csvText } from '../report/csv.ts';
import type { Block, Figure, Section, TextTable } from '../report/document.ts';
import { fixed, listed, metricName, pClause, points } from '../report/format.ts';
import type { Supplement } from '../report/outputs.ts';
import type { RunResults } from '../results/run-results.ts';
import { TIE } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';
import { CASES, type Relation, relations } from './correlations.ts';
import { estimateFigure, importanceFigure, relationFigure } from './figures.ts';
import { type MetaData, readMetaData } from './meta-data.ts';
import {
  importances,
  LEAST_DATASETS,
  type MetaFeatureSet,
  type MetaModel,
  metaFeatureSets,
  metaModels,
  REFERENCE_SET,
} from './meta-models.ts';
import {
  correlationRows,
  importanceRows,
  metaFeatureRows,
  metaModelRows,
  metaModelTable,
  relationTable,
} from './tables.ts';

const MAX_CLASSIFIERS_DRAWN = 4;
const MAX_GAPS_NAMED = 5;

/** As in the paper: the selectors of the lowest and the highest r, and of the r nearest 0, over all classifiers. */
function selectorsToDraw(fitted: Relation[]): Set<string> {
  const selectors = [...new Set(fitted.map(({ selector }) => selector))].map((label) => ({
    label,
    r: mean(fitted.flatMap(({ selector, fit }) => (selector === label && fit ? [fit.r] : []))),
  }));
  const orders = [(r: number) => r, (r: number) => -r, Math.abs];
  return new Set(
    orders.flatMap((key) =>
      selectors
        .toSorted((a, b) => key(a.r) - key(b.r))
        .slice(0, 1)
        .map(({ label }) => label),
    ),
  );
}

function strongestRelation(fitted: Relation[], metric: string): string[] {
  const strength = ({ fit }: Relation) => Math.abs(fit?.r ?? 0);
  const [best] = fitted.filter((relation) => relation.case === 'A').sort((a, b) => strength(b) - strength(a));
  if (!best?.fit) return [];
  return [
    `The compression of ${best.selector} and the ${metric} of ${best.classifier} are the most closely related in Case A: ` +
      `r = ${fixed(best.fit.r, 3)} over ${counted(best.points.length, 'dataset')} (${pClause(best.fit.p)}, not corrected for being the best of many).`,
  ];
}

/** The paper's claim is that two compressions beat the classic meta-features. */
function claim(models: MetaModel[]): string[] {
  const clauses = models.flatMap(({ set, classifier, rmse, correctedP }) => {
    const reference = models.find((model) => model.set === REFERENCE_SET && model.classifier === classifier);
    if (set !== 'Set 3' || !reference || reference.rmse <= TIE || correctedP === undefined) return [];
    const change = rmse / reference.rmse - 1;
    return [
      `${points(Math.abs(change), 0)}% ${change > 0 ? 'higher' : 'lower'} for ${classifier} (corrected ${pClause(correctedP)})`,
    ];
  });
  return clauses.length > 0 ? [`Against ${REFERENCE_SET}, the error of Set 3 is ${listed(clauses)}.`] : [];
}

function notesOn({ manifest, gaps }: MetaData, sets: MetaFeatureSet[], models: MetaModel[]): string[] {
  const unmodelled = manifest.classifiers
    .map(({ label }) => label)
    .filter((label) => !models.some(({ classifier }) => classifier === label));
  const notes: string[] = [];
  if (models.length > 0) {
    const pair = sets.some(({ name }) => name === 'Set 3')
      ? 'Set 3 those of ENN and IB2'
      : 'Set 3, which needs the selectors enn and ib2, is left out';
    notes.push(
      `Set 1 holds the classic meta-features, Set 2 all compressions, and ${pair}. ` +
        'Related datasets may fall in different folds, which flatters every set.',
    );
  }
  if (unmodelled.length > 0)
    notes.push(`No meta-model for ${listed(unmodelled)}: it needs ${LEAST_DATASETS} datasets with all their results.`);
  if (gaps.length > 0) notes.push(`Left out of the meta-learning analysis: ${listed(gaps, MAX_GAPS_NAMED)}.`);
  return notes;
}

function figureSection(title: string, figures: Figure[]): Section[] {
  return figures.length > 0 ? [{ kind: 'section', title, folded: true, blocks: figures }] : [];
}

/** The analysis of Blachnik (2017), for any study with `meta`. */
export async function metaSupplement(results: RunResults, scores: RunScores): Promise<Supplement> {
  const data = await readMetaData(results, scores);
  const { analysis, classifiers } = data.manifest;
  const metric = metricName(analysis);
  const related = relations(data);
  const fitted = related.filter(({ fit }) => fit);
  const sets = metaFeatureSets(data);
  const models = metaModels(data, sets);
  const important = importances(sets, models);

  const drawnClassifiers = classifiers.slice(0, MAX_CLASSIFIERS_DRAWN).map(({ label }) => label);
  const isDrawn = ({ classifier }: { classifier: string }) => drawnClassifiers.includes(classifier);
  const drawnSelectors = selectorsToDraw(fitted.filter((relation) => relation.case === 'A'));
  const summary = [...strongestRelation(fitted, metric), ...claim(models)];
  if (fitted.length === 0)
    summary.push('No correlation can be given: it needs a selector besides none, and three datasets that differ.');

  const tables: TextTable[] = [];
  const figures: Section[] = [];
  for (const scenario of CASES.filter((scenario) => fitted.some((relation) => relation.case === scenario))) {
    const own = related.filter((relation) => relation.case === scenario);
    tables.push(relationTable(scenario, own, metric));
    const drawn = own.filter((relation) => isDrawn(relation) && drawnSelectors.has(relation.selector));
    const plots = drawn.flatMap((relation) => (relation.fit ? [relationFigure(relation, relation.fit, metric)] : []));
    figures.push(...figureSection(`Case ${scenario}: compression against ${metric}`, plots));
  }
  if (models.length > 0) tables.push(metaModelTable(models, metric));
  const estimates = models.filter(isDrawn).map((model) => estimateFigure(model, metric));
  figures.push(...figureSection(`Estimated against true ${metric}`, estimates));
  figures.push(...figureSection('Importance of the meta-features', important.map(importanceFigure)));

  const notes = notesOn(data, sets, models);
  const choice =
    `The figures show the selectors of the lowest, the highest and the weakest r in Case A, and ${MAX_CLASSIFIERS_DRAWN} classifiers at most. ` +
    'Choose others with report --selectors and --classifiers.';
  const blocks: Block[] = [...summary, ...tables, ...notes, ...(figures.length > 0 ? [choice] : []), ...figures];
  return {
    files: {
      'correlations.csv': csvText(correlationRows(related)),
      'meta-models.csv': csvText(metaModelRows(models)),
      'importances.csv': csvText(importanceRows(important)),
      'meta-features.csv': csvText(metaFeatureRows(data, sets)),
    },
    sections: [{ kind: 'section', title: 'Meta-learning', blocks }],
    terminal: [...tables, ...summary, ...notes],
  };
}
