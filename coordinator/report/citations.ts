import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import type { Citation } from '../../shared/methods/method.ts';
import { type ClassifierSpec, definitionOf, methodsIn, type SelectorSpec } from '../../shared/study/manifest.ts';
import { stemMaker } from './file-stems.ts';
import { escapeLatex } from './latex.ts';

export interface Reference extends Citation {
  key: string;
}

/** Where the analysis comes from. */
export const SOURCES = {
  benavoli: {
    authors: 'Benavoli, A. and Corani, G. and Demšar, J. and Zaffalon, M.',
    year: 2017,
    title: 'Time for a change: a tutorial for comparing multiple classifiers through Bayesian analysis',
    venue: 'Journal of Machine Learning Research 18(77), 1-36',
  },
  blachnik: {
    authors: 'Blachnik, M.',
    year: 2017,
    title: 'Instance selection for classifier performance estimation in meta learning',
    venue: 'Entropy 19(11), 583',
  },
  blachnikKordos: {
    authors: 'Blachnik, M. and Kordos, M.',
    year: 2020,
    title: 'Comparison of instance selection and construction methods with various classifiers',
    venue: 'Applied Sciences 10(11), 3933',
  },
  demsar: {
    authors: 'Demšar, J.',
    year: 2006,
    title: 'Statistical comparisons of classifiers over multiple data sets',
    venue: 'Journal of Machine Learning Research 7, 1-30',
  },
  friedman: {
    authors: 'Friedman, M.',
    year: 1937,
    title: 'The use of ranks to avoid the assumption of normality implicit in the analysis of variance',
    venue: 'Journal of the American Statistical Association 32(200), 675-701',
  },
  holm: {
    authors: 'Holm, S.',
    year: 1979,
    title: 'A simple sequentially rejective multiple test procedure',
    venue: 'Scandinavian Journal of Statistics 6(2), 65-70',
  },
  imanDavenport: {
    authors: 'Iman, R. L. and Davenport, J. M.',
    year: 1980,
    title: 'Approximations of the critical region of the Friedman statistic',
    venue: 'Communications in Statistics - Theory and Methods 9(6), 571-595',
  },
  nadeauBengio: {
    authors: 'Nadeau, C. and Bengio, Y.',
    year: 2003,
    title: 'Inference for the generalization error',
    venue: 'Machine Learning 52(3), 239-281',
  },
  nemenyi: {
    authors: 'Nemenyi, P. B.',
    year: 1963,
    title: 'Distribution-free multiple comparisons',
    venue: 'PhD thesis, Princeton University',
  },
  wilcoxon: {
    authors: 'Wilcoxon, F.',
    year: 1945,
    title: 'Individual comparisons by ranking methods',
    venue: 'Biometrics Bulletin 1(6), 80-83',
  },
} satisfies Record<string, Citation>;

/** Of a built-in method itself. */
export function citationOf(spec: SelectorSpec | ClassifierSpec): Citation | undefined {
  if (spec.plugin) return undefined;
  return ('grid' in spec ? classifiers.find(({ name }) => name === spec.method) : definitionOf(spec))?.citation;
}

/** Of a method and of all that it wraps. */
export function citationsOf(spec: SelectorSpec | ClassifierSpec): Citation[] {
  const parts = methodsIn('grid' in spec ? spec : { ...spec, match: undefined });
  return [...new Set(parts.flatMap((part) => citationOf(part) ?? []))];
}

function surnames({ authors }: Citation): string[] {
  return authors.split(' and ').map((author) => author.split(',')[0]);
}

function shortAuthors(citation: Citation): string {
  const names = surnames(citation);
  return names.length > 2 ? `${names[0]} et al.` : names.join(' and ');
}

/** `1976`, or `1976b` where other works `among` those cited would read the same. */
export function yearOf(citation: Citation, among: readonly Citation[]): string {
  const alike = among.filter((other) => other.year === citation.year && shortAuthors(other) === shortAuthors(citation));
  const titles = [...new Set([citation, ...alike].map(({ title }) => title.toLowerCase()))].sort();
  const letter = String.fromCharCode('a'.charCodeAt(0) + titles.indexOf(citation.title.toLowerCase()));
  return `${citation.year}${titles.length > 1 ? letter : ''}`;
}

/** `Wilson and Martinez, 2000` */
export function shortCitation(citation: Citation, among: readonly Citation[] = []): string {
  return `${shortAuthors(citation)}, ${yearOf(citation, among)}`;
}

/** Each work once, in alphabetical order, with a BibTeX key. */
export function referenceList(citations: Citation[]): Reference[] {
  const keyOf = stemMaker();
  return [...new Map(citations.map((citation) => [citation.title.toLowerCase(), citation]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, citation]) => ({ ...citation, key: keyOf(`${surnames(citation)[0]}${citation.year}`) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** The BibTeX entry type and its fields, from the three forms that a `venue` can have. */
function entryOf(venue: string): [type: string, fields: Record<string, string | undefined>] {
  const [, source, range] = /^(.*?)(?:, (\d[\d:-]*))?$/.exec(venue) as RegExpExecArray;
  const pages = range?.replace('-', '--');
  const [, journal, volume, number] = /^(.+) (\d+)(?:\((\d+)\))?$/.exec(source) ?? [];
  if (journal) return ['article', { journal: escapeLatex(journal), volume, number, pages }];
  const [, school] = /^PhD thesis, (.+)$/.exec(source) ?? [];
  if (school) return ['phdthesis', { school: escapeLatex(school) }];
  return ['inproceedings', { booktitle: escapeLatex(source), pages }];
}

export function bibtex({ key, authors, title, venue, year }: Reference): string {
  const [type, source] = entryOf(venue);
  const fields = { author: escapeLatex(authors), title: `{${escapeLatex(title)}}`, ...source, year };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? [`  ${name} = {${value}}`] : []));
  return `@${type}{${key},\n${lines.join(',\n')}\n}\n`;
}
