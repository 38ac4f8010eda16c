import { InputError, unknownName } from '../../../shared/errors.ts';
import { quoted, quotedList } from '../../../shared/wording.ts';
import type { ReadOptions } from '../formats/read-options.ts';
import type { Source } from '../formats/source.ts';
import { presumedClass } from './class-column.ts';

export type SplitOption = 'foldColumn' | 'groupColumn' | 'timeColumn';

/** What each column is for. All numbers are indices among the source's columns. */
export interface Roles {
  /** A different one for each column, also where the file gives none or repeats one. */
  names: string[];
  classColumn: number;
  /** Whether the user or the file says which column is the class. */
  isClassStated: boolean;
  /** The columns that say how to split the rows. */
  splitColumns: Map<SplitOption, number>;
  inputs: number[];
  /** The kinds that the user has set. */
  kinds: Map<number, 'numeric' | 'nominal'>;
}

function uniqueNames({ columns }: Source): string[] {
  const taken = new Set<string>();
  return columns.map(({ name }, index) => {
    let unique = name || `column${index + 1}`;
    while (taken.has(unique)) unique += `_${index + 1}`;
    taken.add(unique);
    return unique;
  });
}

function findColumn(wanted: string | number, option: string, names: string[], source: Source): number {
  const fail = (cause: string): never => {
    throw new InputError(`\`${option}\`: ${cause}`, source);
  };
  const text = String(wanted).normalize().trim();
  const indicesWhere = (matches: (name: string) => boolean): number[] =>
    source.columns.flatMap(({ name }, index) => (matches(name || names[index]) ? [index] : []));
  const exact = indicesWhere((name) => name === text);
  const indices = exact.length > 0 ? exact : indicesWhere((name) => name.toLowerCase() === text.toLowerCase());
  if (indices.length > 1)
    fail(
      `several columns are named ${quoted(text)}; give a position instead: ${indices.map((index) => index + 1).join(' or ')}`,
    );
  if (indices.length === 1) return indices[0];
  if (names.includes(text)) return names.indexOf(text);
  if (!/^\d+$/.test(text)) fail(unknownName('column', text, names));
  return Number(text) >= 1 && Number(text) <= names.length
    ? Number(text) - 1
    : fail(`columns are numbered from 1 to ${names.length}, not ${text}`);
}

export function rolesOf(source: Source, options: ReadOptions): Roles {
  const names = uniqueNames(source);
  const all = (option: 'class' | SplitOption | 'ignore' | 'nominal' | 'numeric'): number[] =>
    [options[option] ?? []].flat().flatMap((wanted) => {
      const elements = Array.isArray(options[option])
        ? [...names.keys()].filter((index) => source.columns[index].array === wanted)
        : [];
      return elements.length > 0 ? elements : findColumn(wanted, option, names, source);
    });
  const clash = (index: number, uses: string): InputError =>
    new InputError(`column ${quoted(names[index])} cannot be both ${uses}`, source);

  const ignored = new Set(all('ignore'));
  const splitColumns: Roles['splitColumns'] = new Map();
  if (source.foldColumn !== undefined) splitColumns.set('foldColumn', source.foldColumn);
  for (const option of ['foldColumn', 'groupColumn', 'timeColumn'] as const)
    for (const index of all(option)) splitColumns.set(option, index);
  const taken = new Set([...ignored, ...splitColumns.values(), source.foldColumn]);
  const free = [...names.keys()].filter((index) => !taken.has(index));
  if (free.length === 0) throw new InputError('`ignore` leaves no column', source);
  const stated = all('class').at(0) ?? source.classColumn;
  const classColumn = stated ?? presumedClass(free, names, source);
  if (!free.includes(classColumn))
    throw clash(classColumn, `the class and ${ignored.has(classColumn) ? 'ignored' : 'what splits the rows'}`);

  const kinds: Roles['kinds'] = new Map(all('nominal').map((index) => [index, 'nominal']));
  for (const index of all('numeric')) {
    if (kinds.get(index) === 'nominal') throw clash(index, 'nominal and numeric');
    kinds.set(index, 'numeric');
  }
  const others = free.filter((index) => index !== classColumn);
  const unused = others.filter((index) => source.columns[index].unused).map((index) => names[index]);
  if (unused.length > 0) source.notes.add(`left out ${quotedList(unused)}, declared to be no input`);
  return {
    names,
    classColumn,
    isClassStated: stated !== undefined,
    splitColumns,
    kinds,
    inputs: others.filter((index) => !source.columns[index].unused),
  };
}
