import { shortCitation } from '../coordinator/report/citations.ts';
import type { TextTable } from '../coordinator/report/document.ts';
import { guideSchema, selectorKeySchemas } from '../coordinator/study/schema.ts';
import { classifiers } from '../shared/methods/classifiers/registry.ts';
import type { Method } from '../shared/methods/method.ts';
import { describeAccepted, type Parameter } from '../shared/methods/parameters.ts';
import { budgetParameters } from '../shared/methods/selectors/budget.ts';
import { selectors, wrappers } from '../shared/methods/selectors/registry.ts';
import type { Abilities, SelectorFamily } from '../shared/methods/selectors/selector.ts';

export interface ListedMethod extends Method, Abilities {
  kind: 'selector' | 'wrapper' | 'classifier';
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
export const listedWrappers: ListedMethod[] = wrappers.map((wrapper) => ({ kind: 'wrapper', ...wrapper }));
export const listedClassifiers: ListedMethod[] = classifiers.map((classifier) => ({
  kind: 'classifier',
  ...classifier,
}));
export const listedMethods = [...listedSelectors, ...listedWrappers, ...listedClassifiers];

export function textTable(caption: string, titles: string[], rows: string[][]): TextTable {
  return { kind: 'table', caption, columns: titles.map((title) => ({ title, isText: true })), rows };
}

const CITED = listedMethods.flatMap(({ citation }) => citation ?? []);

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

/** How a study writes a wrapper. */
export function entryOf({ name, inputs }: ListedMethod): string {
  return `{ ${name}: ${inputs?.count === 'one' ? 'drop3' : '[enn, cnn]'} }`;
}

/** The keys that selectors share, each with the ability that it needs. */
const SHARED_KEYS: [key: string, about: string | undefined, needs?: 'budget' | 'guide'][] = [
  ['keep', budgetParameters.keep.about, 'budget'],
  ['rows', budgetParameters.rows.about, 'budget'],
  ['match', selectorKeySchemas.match.description, 'budget'],
  ['balance', `${budgetParameters.balance.about} It is ${describeAccepted(budgetParameters.balance)}.`, 'budget'],
  ['for', guideSchema.description, 'guide'],
  ['protect', selectorKeySchemas.protect.description],
];

const namesWhere = (test: (selector: ListedMethod) => unknown): string =>
  listedSelectors
    .filter(test)
    .map(({ name }) => name)
    .join(', ');

export function sharedKeys(): [TextTable, string] {
  const takers = { budget: 'with a budget', guide: 'with a guide' };
  return [
    textTable(
      'Keys that selectors share',
      ['key', 'selectors', 'meaning'],
      SHARED_KEYS.map(([key, about = '', needs]) => [key, needs ? takers[needs] : 'all', about]),
    ),
    `With a budget: ${namesWhere(({ budget }) => budget)}.\n` +
      `Their balance is proportional by default, but free for ${namesWhere(({ budget }) => budget === 'free')}.\n` +
      `With a guide: ${namesWhere(({ guide }) => guide)}.`,
  ];
}

export function overview(): (string | TextTable)[] {
  return [
    textTable(
      'Selectors',
      ['name', 'family', 'source', 'defaults'],
      listedSelectors.map((method) => [method.name, method.family ?? '', sourceOf(method), defaultsText(method)]),
    ),
    ...sharedKeys(),
    textTable(
      'Wrappers',
      ['name', 'as in', 'source', 'defaults'],
      listedWrappers.map((method) => [method.name, entryOf(method), sourceOf(method), defaultsText(method)]),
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
  const shared = SHARED_KEYS.filter(([key, , needs]) => !(key in method.parameters) && (!needs || method[needs]));
  return [
    `${name}: ${kind}${kind === 'selector' ? ` (${family})` : ''}, version ${version}`,
    about,
    ...(kind === 'wrapper' ? [`Write it as in ${entryOf(method)}.`] : []),
    ...(citation ? [`${citation.authors} (${citation.year}). ${citation.title}. ${citation.venue}.`] : []),
    rows.length > 0 ? textTable('Parameters', PARAMETER_TITLES, rows) : 'It has no parameters.',
    ...(kind === 'classifier'
      ? []
      : [
          textTable(
            'It also takes',
            ['key', 'meaning'],
            shared.map(([key, about = '']) => [key, about]),
          ),
        ]),
  ];
}
