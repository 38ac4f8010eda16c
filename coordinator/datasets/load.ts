import { type Attribute, MISSING_SYMBOL, NEVER_TESTED, type Table } from '../../shared/data/table.ts';
import { counted, quoted, quotedList } from '../../shared/wording.ts';
import { demoSource } from './catalogue/demo.ts';
import { type LoadContext, readCatalogued } from './catalogue/lookup.ts';
import { foldFileOf, stemOf } from './formats/file-names.ts';
import { openFile, withTestFile } from './formats/open.ts';
import type { ReadOptions } from './formats/read-options.ts';
import { type ReadTable, readTable } from './reading/read-table.ts';

export interface LoadedDataset extends Pick<ReadTable, 'sourceRows'> {
  table: Table;
  /** What was left out, assumed or doubtful. Show them to the user. */
  notes: string[];
  generated: boolean;
}

export function isCatalogueName(text: string): boolean {
  return /^(keel|uci|openml|builtin|generated):/.test(text);
}

export function datasetNameOf(location: string): string {
  return isCatalogueName(location) ? location : (foldFileOf(location)?.name ?? stemOf(location));
}

function missingCount({ kind, values }: Attribute): number {
  if (!values.includes(kind === 'numeric' ? NaN : MISSING_SYMBOL)) return 0;
  let count = 0;
  for (let row = 0; row < values.length; row++)
    if (kind === 'numeric' ? Number.isNaN(values[row]) : values[row] === MISSING_SYMBOL) count++;
  return count;
}

function describeFolds(folds: Int32Array): string {
  const tested = folds.filter((fold) => fold !== NEVER_TESTED);
  const count = new Set(tested).size;
  return count > 1 ? `${count} ready-made folds` : `a fixed split with ${counted(tested.length, 'test row')}`;
}

/** What was understood, in one line. */
export function describeTable({ rows, attributes, className, classes, folds, groups, times }: Table): string {
  const nominal = attributes.filter(({ kind }) => kind === 'nominal').map(({ name }) => name);
  const missing = attributes.reduce((count, attribute) => count + missingCount(attribute), 0);
  return [
    counted(rows, 'row'),
    `class ${quoted(className)} with ${counted(classes.length, 'class')}`,
    `${counted(attributes.length, 'attribute')}, ${nominal.length > 0 ? `${nominal.length} nominal (${quotedList(nominal)})` : 'all numeric'}`,
    missing > 0 ? counted(missing, 'missing value') : 'no missing values',
    ...(folds ? [describeFolds(folds)] : []),
    ...(groups ? [`${new Set(groups).size} groups`] : []),
    ...(times ? [`${new Set(times).size} points in time`] : []),
  ].join('; ');
}

/** A table that still knows its file, so that rows of it can be written in the same form. */
export async function readDataset(location: string, options: ReadOptions, context: LoadContext): Promise<ReadTable> {
  if (/^(keel|uci|openml):/.test(location)) return readCatalogued(location, options, context);
  const source = await (isCatalogueName(location) ? demoSource(location) : openFile(location, options, context));
  return readTable(await withTestFile(source, options), options, context);
}

/** `location` is a path or a catalogue name. */
export async function loadDataset(
  location: string,
  options: ReadOptions = {},
  context: LoadContext = {},
): Promise<LoadedDataset> {
  const { table, source, sourceRows } = await readDataset(location, options, context);
  return { table, sourceRows, notes: [...source.notes], generated: location.startsWith('generated:') };
}
