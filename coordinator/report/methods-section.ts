import { classifiers as builtInClassifiers } from '../../shared/methods/classifiers/registry.ts';
import type { Citation, Method } from '../../shared/methods/method.ts';
import { selectors as builtInSelectors } from '../../shared/methods/selectors/registry.ts';
import { packageVersion } from '../../shared/package-files.ts';
import type { ClassifierSpec, Manifest, SelectorSpec } from '../../shared/study/manifest.ts';
import { counted } from '../../shared/wording.ts';
import type { Analysis, Measure } from '../analysis/analyse.ts';
import { MAX_EXACT_PAIRS } from '../statistics/wilcoxon.ts';
import { bibtex, type Reference, referenceList, SOURCES, shortCitation } from './citations.ts';
import type { Section, TextTable } from './document.ts';
import { metricName } from './format.ts';
import { describeLevel, describeProtocol } from './notes.ts';
import { describeParams } from './result-files.ts';

function citationOf(
  registry: readonly Method[],
  { method, plugin }: SelectorSpec | ClassifierSpec,
): Citation | undefined {
  return plugin ? undefined : registry.find(({ name }) => name === method)?.citation;
}

/** `C=1,10 gamma=3` */
function describeGrid({ grid }: ClassifierSpec): string {
  const names = [...new Set(grid.flatMap(Object.keys))];
  const valuesOf = (name: string) => [...new Set(grid.map((cell) => cell[name]))].join(', ');
  return names.map((name) => `${name}=${valuesOf(name)}`).join('; ');
}

function datasetTable({ datasets }: Manifest): TextTable {
  return {
    kind: 'table',
    name: 'datasets',
    caption: 'The datasets. A hash is that of the parsed table, so it does not depend on the file format.',
    columns: [
      { title: 'dataset', isText: true },
      ...['rows', 'attributes', 'classes', 'folds'].map((title) => ({ title })),
      { title: 'generated', isText: true },
      { title: 'hash', isText: true },
    ],
    rows: datasets.map(({ name, rows, attributes, classes, folds, generated, hash }) => [
      name,
      ...[rows, attributes, classes.length, folds].map(String),
      generated ? 'yes' : 'no',
      hash,
    ]),
  };
}

/** The paragraph is pasted into papers without the report's notes on what was left out. */
function describeGaps({ selectors, datasets }: Manifest, ranked: Measure[]): string {
  const fewestSelectors = Math.min(selectors.length, ...ranked.map(({ order }) => order.length));
  const fewestDatasets = Math.min(datasets.length, ...ranked.map((measure) => measure.datasets.length));
  if (fewestSelectors === selectors.length && fewestDatasets === datasets.length) return '';
  return `Not every combination has a result, so rankings rest on as few as ${counted(fewestSelectors, 'selector')} and ${counted(fewestDatasets, 'dataset')}.`;
}

/** The protocol, the methods and the data, and the BibTeX of everything that they cite. */
export function methodsSection({ manifest, measures }: Analysis): { section: Section; bibliography: string } {
  const { analysis, selectors, classifiers, datasets } = manifest;
  const cited: Citation[] = [];
  const cite = (...sources: (Citation | undefined)[]) => {
    const known = sources.filter((source) => source !== undefined);
    cited.push(...known);
    return known.map(shortCitation).join('; ');
  };

  const ranked = measures.filter(({ order }) => order.length > 1);
  const hasSeveral = ranked.some(({ test }) => test === 'wilcoxon');
  const hasPosterior = ranked.some(({ standings }) => standings.some((standing) => standing.versusBaseline?.posterior));
  const averaging =
    analysis.metric === 'accuracy' ? 'the mean over folds' : 'from the counts pooled over the folds of each repeat';
  const foldValues = analysis.metric === 'accuracy' ? '' : ', on jackknife pseudo-values if a fold lacked a class';
  const versions = new Set([manifest.protosiftVersion, packageVersion()]);
  const sentences = [
    `We compared ${counted(selectors.length, 'selector')} with ${counted(classifiers.length, 'classifier')} on ${counted(datasets.length, 'dataset')}, using protosift ${[...versions].join(' and, for the analysis, ')} (run ${manifest.id}).`,
    `The protocol was ${describeProtocol(manifest)}.`,
    'In cross-validation, selection saw the training part of each fold only, and all methods shared the same folds.',
    manifest.protocol.tuning === 'nested' &&
      'Hyperparameters were chosen in each fold by cross-validation of its training part.',
    `Scores are ${metricName(analysis)}, ${averaging}; compression is the share of training rows removed.`,
    hasSeveral &&
      `Selectors were ranked on each dataset (${cite(SOURCES.demsar)}) and compared by the signed-rank test (${cite(SOURCES.wilcoxon)}), exact for up to ${MAX_EXACT_PAIRS} pairs, by Friedman's test (${cite(SOURCES.friedman, SOURCES.imanDavenport)}) and by Nemenyi's critical difference (${cite(SOURCES.nemenyi)}).`,
    ranked.some(({ test }) => test === 'corrected-t') &&
      `On a single dataset, selectors were compared by the corrected resampled t-test (${cite(SOURCES.nadeauBengio)})${foldValues}.`,
    `Tests used ${describeLevel(analysis)}${analysis.correction === 'holm' ? ` (${cite(SOURCES.holm)})` : ''}.`,
    analysis.marks === 'paper' &&
      'Against the baseline, the test for a gain was one-sided and that for a loss two-sided.',
    describeGaps(manifest, ranked),
    hasPosterior &&
      `Probabilities come from the Bayesian signed-rank test, or on one dataset the correlated t-test (${cite(SOURCES.benavoli)}), with a region of practical equivalence of one point.`,
    ranked.some(({ tradeOffs }) => tradeOffs.some(({ versusRandom }) => versusRandom)) &&
      `The comparison with random sampling follows an earlier study (${cite(SOURCES.blachnikKordos)}).`,
    manifest.meta &&
      `For meta-learning, compression was also measured once on all rows of each dataset (${cite(SOURCES.blachnik)}).`,
  ];

  const methodRow = (
    kind: string,
    registry: readonly Method[],
    spec: SelectorSpec | ClassifierSpec,
    settings: string,
  ) => [
    spec.label,
    kind,
    spec.plugin ? `${spec.method} (${spec.plugin.language} plug-in)` : spec.method,
    spec.version,
    cite(citationOf(registry, spec)),
    settings,
  ];
  const methods: TextTable = {
    kind: 'table',
    caption: 'The methods. A classifier was tuned over every combination of its values.',
    columns: ['label', 'kind', 'method', 'version', 'source', 'parameters'].map((title) => ({ title, isText: true })),
    rows: [
      ...selectors.map((spec) =>
        methodRow(
          'selector',
          builtInSelectors,
          spec,
          spec.match ? `as many rows as ${spec.match.label}` : describeParams(spec.params),
        ),
      ),
      ...classifiers.map((spec) => methodRow('classifier', builtInClassifiers, spec, describeGrid(spec))),
    ],
  };

  const references: Reference[] = referenceList(cited);
  const bibliography = references.map(bibtex).join('\n');
  const blocks: Section['blocks'] = [
    sentences.filter(Boolean).join(' '),
    methods,
    datasetTable(manifest),
    {
      kind: 'section',
      title: 'References',
      blocks: [
        {
          kind: 'list',
          items: references.map(({ authors, year, title, venue }) => `${authors} (${year}). ${title}. ${venue}.`),
        },
        { kind: 'section', title: 'BibTeX', folded: true, blocks: [{ kind: 'code', text: bibliography }] },
      ],
    },
  ];
  return { section: { kind: 'section', title: 'Methods', blocks }, bibliography };
}
