import type { Params } from '../../shared/methods/parameters.ts';
import type { ClassifierSpec, Manifest, SelectorSpec } from '../../shared/study/manifest.ts';
import type { RunAnalysis } from '../analysis/analyse.ts';
import { bibtex, citationsOf, type Reference, referenceList, shortCitation, yearOf } from './citations.ts';
import type { Section, TextTable } from './document.ts';
import { type Cite, methodsParagraph } from './methods-paragraph.ts';
import { traitsOf } from './protocol.ts';

/** `C=1,10 gamma=3` */
function describeGrid(grid: Params[]): string {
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

function describeSettings(spec: SelectorSpec | ClassifierSpec): string {
  if ('grid' in spec) return describeGrid(spec.grid);
  const grid = spec.candidates?.map(({ values }) => ({ ...spec.params, ...values })) ?? [spec.params];
  const inputs = (spec.inputs ?? []).map(
    (input) => describeSettings(input) && `${input.label}: ${describeSettings(input)}`,
  );
  return [describeGrid(grid), ...traitsOf(spec), ...inputs].filter(Boolean).join('; ');
}

/** The protocol, the methods and the data, and the BibTeX of everything that they cite. */
export function methodsSection(analysis: RunAnalysis): { section: Section; bibliography: string } {
  const { manifest } = analysis;
  const specs = [...manifest.selectors, ...manifest.classifiers];
  const ofMethods = specs.flatMap(citationsOf);
  const cited = [...ofMethods];
  const cite: Cite = (...sources) => {
    cited.push(...sources);
    return sources.map((source) => shortCitation(source, ofMethods)).join('; ');
  };
  const paragraph = methodsParagraph(analysis, cite);
  const methods: TextTable = {
    kind: 'table',
    caption: 'The methods. Where parameters have several values, every combination was tried in tuning.',
    columns: ['label', 'kind', 'method', 'version', 'source', 'parameters'].map((title) => ({ title, isText: true })),
    rows: specs.map((spec) => [
      spec.label,
      'grid' in spec ? 'classifier' : 'selector',
      spec.plugin ? `${spec.method} (${spec.plugin.language} plug-in)` : spec.method,
      spec.version,
      cite(...citationsOf(spec)),
      describeSettings(spec),
    ]),
  };

  const references: Reference[] = referenceList(cited);
  const bibliography = references.map(bibtex).join('\n');
  const blocks: Section['blocks'] = [
    paragraph,
    methods,
    datasetTable(analysis.levels[0].manifest),
    {
      kind: 'section',
      title: 'References',
      blocks: [
        {
          kind: 'list',
          items: references.map((work) => ({
            text: `${work.authors} (${yearOf(work, ofMethods)}). ${work.title}. ${work.venue}.`,
          })),
        },
        { kind: 'files', paths: ['protosift.bib'] },
        { kind: 'section', title: 'BibTeX', folded: true, blocks: [{ kind: 'code', text: bibliography }] },
      ],
    },
  ];
  return { section: { kind: 'section', title: 'Methods', blocks }, bibliography };
}
