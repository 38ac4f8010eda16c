import { InputError, unknownName } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import type { Source } from '../formats/source.ts';
import type { ColumnName, ReadOptions } from '../read-options.ts';
import { looksNumeric } from './numbers.ts';

export type SplitOption = 'foldColumn' | 'groupColumn' | 'timeColumn';

/** What each column is for. All numbers are places among the source's columns. */
export interface Roles {
  /** A different one for each column, also where the file gives none or repeats one. */
  names: string[];
  classColumn: number;
  /** The columns that say how to split the rows. */
  splitColumns: Map<SplitOption, number>;
  inputs: number[];
  /** The kinds that the user has set. */
  kinds: Map<number, 'numeric' | 'nominal'>;
}

const CLASS_NAME = /^(class|label|target)$/i;
const LIKELY_CLASS_NAME = /^(species|diagnosis|outcome|variety)$/i;

function uniqueNames({ columns }: Source): string[] {
  const taken = new Set<string>();
  return columns.map(({ name }, place) => {
    let unique = name || `column${place + 1}`;
    while (taken.has(unique)) unique += `_${place + 1}`;
    taken.add(unique);
    return unique;
  });
}

function findColumn(wanted: ColumnName, option: string, names: string[], source: Source): number {
  const fail = (cause: string): never => {
    throw new InputError(`\`${option}\`: ${cause}`, source);
  };
  const text = String(wanted).normalize().trim();
  const placesWhere = (matches: (name: string) => boolean): number[] =>
    source.columns.flatMap(({ name }, place) => (matches(name || names[place]) ? [place] : []));
  const exact = placesWhere((name) => name === text);
  const places = exact.length > 0 ? exact : placesWhere((name) => name.toLowerCase() === text.toLowerCase());
  if (places.length > 1)
    fail(
      `several columns are named ${quoted(text)}; give a place instead: ${places.map((place) => place + 1).join(' or ')}`,
    );
  if (places.length === 1) return places[0];
  if (names.includes(text)) return names.indexOf(text);
  if (!/^\d+$/.test(text)) fail(unknownName('column', text, names));
  return Number(text) >= 1 && Number(text) <= names.length
    ? Number(text) - 1
    : fail(`columns are numbered from 1 to ${names.length}, not ${text}`);
}

/** The last column, unless another's name says that it is the class. */
function defaultClass(source: Source, free: number[], names: string[]): number {
  const { firstRows, columns, maxRows, notes } = source;
  const last = free[free.length - 1];
  const sure = free.filter((place) => CLASS_NAME.test(names[place]));
  const named = sure.length > 0 ? sure : free.filter((place) => LIKELY_CLASS_NAME.test(names[place]));
  if (named.length === 0 || named.includes(last)) return last;

  const values = [...new Set(firstRows.map((cells) => cells[last]))];
  const isMeasure = columns[last].kind !== 'nominal' && values.length > 2 && values.some(looksNumeric);
  const isLastFit = !isMeasure && (values.length > 1 || firstRows.length < maxRows - 1);
  const [rival] = named.map((place) => quoted(names[place]));
  if (sure.length === 0 && (isLastFit || named.length > 1)) {
    notes.add(`took the last column as the class, not ${rival}; \`class\` chooses another`);
    return last;
  }
  // "Class" also names ordinary attributes, such as a passenger's.
  if (named.length > 1 || (/^class$/i.test(names[named[0]]) && isLastFit)) {
    const rivals = [...named, last].map((place) => quoted(names[place]));
    throw new InputError(`the class could be ${rivals.join(' or ')}; choose with \`class\``, source);
  }
  notes.add(`took ${rival} as the class, though it is not the last column; \`class\` chooses another`);
  return named[0];
}

export function rolesOf(source: Source, options: ReadOptions): Roles {
  const names = uniqueNames(source);
  const all = (option: 'class' | SplitOption | 'ignore' | 'nominal' | 'numeric'): number[] =>
    [options[option] ?? []].flat().map((wanted) => findColumn(wanted, option, names, source));
  const clash = (place: number, uses: string): InputError =>
    new InputError(`column ${quoted(names[place])} cannot be both ${uses}`, source);

  const ignored = new Set(all('ignore'));
  const splitColumns: Roles['splitColumns'] = new Map();
  if (source.foldColumn !== undefined) splitColumns.set('foldColumn', source.foldColumn);
  for (const option of ['foldColumn', 'groupColumn', 'timeColumn'] as const)
    for (const index of all(option)) splitColumns.set(option, index);
  const taken = new Set([...ignored, ...splitColumns.values(), source.foldColumn]);
  const free = [...names.keys()].filter((index) => !taken.has(index));
  if (free.length === 0) throw new InputError('`ignore` leaves no column', source);
  const classColumn = all('class').at(0) ?? source.classColumn ?? defaultClass(source, free, names);
  if (!free.includes(classColumn))
    throw clash(classColumn, `the class and ${ignored.has(classColumn) ? 'ignored' : 'what splits the rows'}`);

  const kinds: Roles['kinds'] = new Map(all('nominal').map((place) => [place, 'nominal']));
  for (const place of all('numeric')) {
    if (kinds.get(place) === 'nominal') throw clash(place, 'nominal and numeric');
    kinds.set(place, 'numeric');
  }
  const others = free.filter((place) => place !== classColumn);
  for (const place of others.filter((other) => source.columns[other].unused))
    source.notes.add(`left out ${quoted(names[place])}, which @inputs does not list`);
  return { names, classColumn, splitColumns, kinds, inputs: others.filter((place) => !source.columns[place].unused) };
}
