import { shortCitation } from '../coordinator/report/citations.ts';
import type { TextTable } from '../coordinator/report/document.ts';
import { classifiers } from '../shared/methods/classifiers/registry.ts';
import type { Method } from '../shared/methods/method.ts';
import { describeAccepted, type Parameter } from '../shared/methods/parameters.ts';
import { selectors } from '../shared/methods/selectors/registry.ts';
import type { SelectorFamily } from '../shared/methods/selectors/selector.ts';

export interface ListedMethod extends Method {
  kind: 'selector' | 'classifier';
  family?: SelectorFamily;
}

const FAMILIES: SelectorFamily[] = [
  'baseline',
  'sampler',
  'noise filter',
  'condenser',
  'hybrid',
  'undersampler',
  'prototypes',
];

export const listedSelectors: ListedMethod[] = selectors
  .toSorted((a, b) => FAMILIES.indexOf(a.family) - FAMILIES.indexOf(b.family))
  .map((selector) => ({ kind: 'selector', ...selector }));
export const listedClassifiers: ListedMethod[] = classifiers.map((classifier) => ({
  kind: 'classifier',
  ...classifier,
}));

export function textTable(caption: string, titles: string[], rows: string[][]): TextTable {
  return { kind: 'table', caption, columns: titles.map((title) => ({ title, isText: true })), rows };
}

const CITED = [...selectors, ...classifiers].flatMap(({ citation }) => citation ?? []);

export function sourceOf({ citation }: Method): string {
  return citation ? shortCitation(citation, CITED) : '';
}

/** What a study uses when it gives no value. */
function defaultOf(parameter: Parameter): string {
  return parameter.grid ? `[${parameter.grid.join(', ')}]` : String(parameter.default);
}

function defaultsText({ parameters }: Method): string {
  return Object.entries(parameters)
    .map(([name, parameter]) => `${name}=${defaultOf(parameter)}`)
    .join(' ');
}

export const PARAMETER_TITLES = ['parameter', 'default', 'accepts', 'meaning'];

export function parameterRows({ parameters }: Method): string[][] {
  return Object.entries(parameters).map(([name, parameter]) => [
    name,
    defaultOf(parameter),
    describeAccepted(parameter),
    parameter.about,
  ]);
}

export function overview(): (string | TextTable)[] {
  return [
    textTable(
      'Selectors',
      ['name', 'family', 'source', 'defaults'],
      listedSelectors.map((method) => [method.name, method.family ?? '', sourceOf(method), defaultsText(method)]),
    ),
    textTable(
      'Classifiers (a list is a tuning grid)',
      ['name', 'source', 'defaults'],
      listedClassifiers.map((method) => [method.name, sourceOf(method), defaultsText(method)]),
    ),
    '"protosift methods NAME" describes one.',
  ];
}

export function describeMethod(method: ListedMethod): (string | TextTable)[] {
  const { name, kind, family, version, about, citation } = method;
  const rows = parameterRows(method);
  return [
    `${name}: ${kind}${family ? ` (${family})` : ''}, version ${version}`,
    about,
    ...(citation ? [`${citation.authors} (${citation.year}). ${citation.title}. ${citation.venue}.`] : []),
    rows.length > 0 ? textTable('Parameters', PARAMETER_TITLES, rows) : 'It has no parameters.',
  ];
}
