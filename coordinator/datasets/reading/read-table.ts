import { encodedWidth } from '../../../shared/data/encoding.ts';
import type { Attribute, Table } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { classSizes } from '../../../shared/numeric/points.ts';
import { counted, quoted, quotedList } from '../../../shared/wording.ts';
import { checkLimit, LIMITS } from '../formats/limits.ts';
import { missingTest } from '../formats/missing.ts';
import { looksNumeric } from '../formats/numbers.ts';
import type { ReadOptions } from '../formats/read-options.ts';
import { type Cell, lineName, locate, type Source } from '../formats/source.ts';
import { attributesOf } from './attributes.ts';
import { checkClass } from './class-column.ts';
import { collect, type Spellings } from './collect.ts';
import { collectColumns } from './collect-columns.ts';
import type { Column } from './column.ts';
import { checkGroups } from './groups.ts';
import { checkInput, isRowNames } from './identifiers.ts';
import { type Attempt, withAllProblems } from './problems.ts';
import { rolesOf } from './roles.ts';
import { splitsOf } from './split-columns.ts';
import { nominalAttribute } from './symbols.ts';

/** A table, and where in its source each part of it lies. */
export interface ReadTable {
  table: Table;
  source: Source;
  attributeColumns: number[];
  classColumn: number;
  /** For each row of the table, its index among the source's rows, some of which may have been left out. */
  sourceRows: Int32Array;
  /** With those that have no class. */
  sourceRowCount: number;
  /** Refuses a column of groups, which matters only to what cuts folds. Reading `forFolds` has done so. */
  checkForFolds(): void;
}

/** More rows than this share without a class suggest the wrong class column. */
const UNLABELLED_SHARE = 0.2;

/** `unlabelled` has what stands in the class column of such rows, by line. */
function checkUnlabelled(
  unlabelled: Map<number, Cell>,
  { entries }: Spellings,
  { name, rows, options, source }: Column,
): void {
  if (unlabelled.size === 0) return;
  const [line] = unlabelled.keys();
  const finding = `${counted(unlabelled.size, 'row')} of ${rows + unlabelled.size} without a class in ${quoted(name)}`;
  source.notes.add(`left out ${finding}, the first on ${lineName(source, line)}`);
  if (options.dropUnlabelled && rows > 0) return;
  if (unlabelled.size > UNLABELLED_SHARE * (rows + unlabelled.size)) {
    const remedy = 'choose another column with `class`, say which words are `missing`, or set `dropUnlabelled`';
    throw new InputError(`${finding}; ${remedy}`, locate(source, line));
  }
  // NA is North America among codes, or where it is about as common as a class.
  const words = [...unlabelled].filter(([, cell]) => /^\s*(na|n\/a|null|nan)\s*$/i.test(String(cell ?? '')));
  if (options.missing || words.length === 0 || entries.some(({ cell }) => looksNumeric(cell))) return;
  const areCodes = entries.length > 2 && entries.every(({ cell }) => /^[A-Z]{2,5}$/.test(String(cell)));
  if (areCodes || entries.some(({ count }) => count > 2 && count <= 2 * words.length))
    throw new InputError(
      `in ${quoted(name)}, ${quoted(words[0][1])} could be a class or a missing value; to keep it, set \`missing\` to other words, such as "?", and to leave out its ${counted(words.length, 'row')}, set \`dropUnlabelled\``,
      locate(source, words[0][0]),
    );
}

/** The attributes by their column, without empty ones and row names. */
function usedAttributes(read: Attribute[], columns: Column[], source: Source): Map<number, Attribute> {
  const isEmpty = (attribute: Attribute): boolean =>
    attribute.kind === 'nominal' ? attribute.symbols.length === 0 : attribute.values.every(Number.isNaN);
  const empty = columns.filter(({ index }, at) => isEmpty(read[at]) && source.columns[index].name);
  if (empty.length > 0) source.notes.add(`left out ${quotedList(empty.map(({ name }) => name))}, with no values`);
  const used = columns
    .map((column, at) => ({ ...column, attribute: read[at] }))
    .filter(({ attribute }) => !isEmpty(attribute));
  if (used.length > 1 && !used[0].given && isRowNames(used[0].attribute, source.columns[used[0].index].name)) {
    used.shift();
    source.notes.add('left out the unnamed first column, which names or numbers the rows');
  }
  return new Map(used.map(({ index, attribute }) => [index, attribute]));
}

function tableOf(source: Source, options: ReadOptions, forFolds: boolean, attempt: Attempt): ReadTable {
  const fail = (cause: string): never => {
    throw new InputError(cause, source);
  };
  const { names, classColumn, isClassStated, splitColumns, inputs, kinds } = rolesOf(source, options);
  const missing = missingTest(options.missing, source.columns[classColumn].kind !== undefined);
  const requests = [
    ...inputs.map((index) => ({ index, asText: (kinds.get(index) ?? source.columns[index].kind) === 'nominal' })),
    { index: classColumn, asText: true },
    ...[...splitColumns.values()].map((index) => ({ index, asText: true, limit: LIMITS['groups or times'] })),
  ];
  const unlabelled = new Map<number, Cell>();
  const isLeftOut = (cells: Cell[], line: number): boolean => {
    if (!missing.asSymbol(cells[classColumn])) return false;
    if (cells.some((cell, index) => cell !== null && index !== source.foldColumn) || source.columns[0].kind)
      unlabelled.set(line, cells[classColumn]);
    return true;
  };
  const isUnlabelled = (label: Cell, line: number): boolean => missing.asSymbol(label) && !!unlabelled.set(line, label);
  const whole = source.columns.map(({ values }) => values);
  for (const { fault, name } of requests.map(({ index }) => source.columns[index]))
    if (fault) attempt(() => fail(`${quoted(name)} ${fault}; list it under \`ignore\``));
  const { rows, columns, sourceRows } = whole.every((values) => values !== undefined)
    ? collectColumns(whole, requests, classColumn, isUnlabelled)
    : collect(source, requests, missing, isLeftOut);
  const [classCells, ...splitCells] = columns.slice(inputs.length) as Spellings[];
  const common = { rows, missing, options, source };
  const columnAt = (index: number): Column => ({
    index,
    name: names[index],
    given: kinds.get(index),
    declared: source.columns[index].kind,
    ...common,
  });
  if (rows === 0) checkUnlabelled(unlabelled, classCells, columnAt(classColumn));
  if (rows === 0) fail('it has no data rows');

  const read = attributesOf(inputs.map(columnAt), columns, isLeftOut, attempt);
  const used = usedAttributes(read, inputs.map(columnAt), source);
  const isWhole = read.every(({ values }) => values.length === rows);
  if (used.size === 0 && isWhole) fail('no column is left beside the class');
  for (const [index, attribute] of used)
    attempt(() => checkInput(attribute, columnAt(index), used.size === 1 && isWhole));
  attempt(() => checkUnlabelled(unlabelled, classCells, columnAt(classColumn)));
  const splits = attempt(() =>
    splitsOf(
      [...splitColumns].map(([option, index], at) => ({ option, column: columnAt(index), cells: splitCells[at] })),
    ),
  );

  const classes = nominalAttribute(classCells, columnAt(classColumn), attempt);
  const candidates = [...used].filter(([index]) => !source.columns[index].array);
  if (used.size > 0) checkClass(classes, columnAt(classColumn), new Map(candidates), isClassStated);
  checkLimit('classes', classes.symbols.length, source);
  const table: Table = {
    rows,
    attributes: [...used.values()],
    className: classes.name,
    classes: classes.symbols,
    labels: classes.values,
    ...splits,
  };
  checkLimit('values', rows * encodedWidth(table), source, ' once each nominal column has become a column per class');
  const checkForFolds = (run: Attempt = (step) => step()): void => {
    if (splitColumns.has('groupColumn') || source.hasTrainingParts) return;
    const sizes = [...classSizes(table.labels, table.classes.length)];
    for (const [index, attribute] of used) run(() => checkGroups(attribute, columnAt(index), table, sizes));
  };
  if (forFolds) checkForFolds(attempt);
  return {
    table,
    source,
    attributeColumns: [...used.keys()],
    classColumn,
    sourceRows,
    sourceRowCount: rows + unlabelled.size,
    checkForFolds,
  };
}

/** Makes sense of a source's cells. What is likely to give a wrong result is an error; other doubts join its notes. */
export function readTable(source: Source, options: ReadOptions, { forFolds = true } = {}): ReadTable {
  checkLimit('rows', source.maxRows, source);
  checkLimit('values', source.maxRows * source.columns.length, source);
  return withAllProblems(source.file, (attempt) => tableOf(source, options, forFolds, attempt));
}
