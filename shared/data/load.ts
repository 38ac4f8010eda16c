import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { InputError, unknownName } from '../errors.ts';
import { demoRows } from './catalogue/demo.ts';
import { inNaturalOrder } from './natural-order.ts';
import type { ReadOptions } from './read-options.ts';
import { type Attribute, MISSING_SYMBOL, type Table } from './table.ts';

export interface LoadContext {
  dataDir?: string;
  log?: (line: string) => void;
}

export interface LoadedDataset {
  table: Table;
  notes: string[];
  generated: boolean;
}

export function isCatalogueName(text: string): boolean {
  return /^(keel|uci|openml|builtin|generated):/.test(text);
}

export function datasetNameOf(location: string): string {
  if (isCatalogueName(location)) return location;
  return basename(location).replace(/(?<=.)(\.(csv|tsv|tab|txt|data|dat|arff|xlsx))?(\.(gz|zip))?$/i, '');
}

export function describeTable(table: Table): string {
  const nominal = table.attributes.filter(({ kind }) => kind === 'nominal').length;
  return `${table.rows} rows; class "${table.className}" with ${table.classes.length} classes; ${nominal} nominal columns`;
}

const CLASSES: Record<string, ReadOptions> = {
  'uci:flags': { class: 'religion', ignore: ['name'] },
  'uci:promoters': { class: 'class', ignore: ['instance'] },
  'uci:spectrometer': { class: 'LRS-class', ignore: ['LRS-name'] },
  'uci:monks-problems-1': { class: 'class' },
  'uci:monks-problems-3': { class: 'class' },
};

function parse(path: string): { names: string[]; nominal: string[]; rows: string[][] } {
  const bytes = readFileSync(path);
  const text = new TextDecoder().decode(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  const [head, body] = text.split(/^@data.*$/im);
  if (body === undefined) {
    const [names, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
    return { names, nominal: [], rows };
  }
  const declared = [...head.matchAll(/^@attribute\s+(?:'([^']*)'|([^\s{]+))\s*(\{)?/gim)];
  const nameOf = (match: RegExpMatchArray): string => match[1] ?? match[2];
  const lines = body.split('\n').filter((line) => /^\s*[^\s%]/.test(line));
  const rows = lines.map((line) => line.split(',').map((cell) => cell.trim().replace(/^'(.+)'$/, '$1')));
  return { names: declared.map(nameOf), nominal: declared.filter((match) => match[3]).map(nameOf), rows };
}

export async function loadDataset(
  location: string,
  given: ReadOptions = {},
  context: LoadContext = {},
): Promise<LoadedDataset> {
  const [source, name] = location.split(':');
  const options = { ...CLASSES[location], ...given };
  const path = isCatalogueName(location)
    ? join(context.dataDir ?? '.', source, `${name}.${source === 'keel' ? 'dat' : 'arff'}.gz`)
    : location;
  const { names, nominal, rows } = /^(builtin|generated):/.test(location) ? await demoRows(location) : parse(path);
  const className = String(options.class ?? names.at(-1));
  if (!names.includes(className)) throw new InputError(unknownName('column', className, names), { file: path });
  const symbolsOf = (column: number): { symbols: string[]; values: Int32Array } => {
    const symbols = inNaturalOrder(new Set(rows.map((row) => String(row[column]))));
    const places = new Map(symbols.map((symbol, place) => [symbol, place]));
    return { symbols, values: Int32Array.from(rows, (row) => places.get(String(row[column])) ?? MISSING_SYMBOL) };
  };
  const attributes = names.flatMap((name, column): Attribute[] => {
    if (name === className || options.ignore?.includes(name)) return [];
    const isWord = (row: (string | number)[]): boolean => row[column] !== '?' && Number.isNaN(Number(row[column]));
    if (nominal.includes(name) || options.nominal?.includes(name) || rows.some(isWord))
      return [{ kind: 'nominal', name, ...symbolsOf(column) }];
    const values = Float64Array.from(rows as string[][], (row) => Number.parseFloat(row[column]));
    return [{ kind: 'numeric', name, values }];
  });
  const { symbols: classes, values: labels } = symbolsOf(names.indexOf(className));
  const table = { rows: rows.length, attributes, className, classes, labels };
  return { table, notes: [], generated: source === 'generated' };
}
