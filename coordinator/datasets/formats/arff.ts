import { LARGEST_NUMBER } from '../../../shared/data/table.ts';
import { unknownName } from '../../../shared/errors.ts';
import { counted, quoted } from '../../../shared/wording.ts';
import { type Fail, type Field, FieldScanner, spelled } from './arff-fields.ts';
import { type DeclaredColumn, failureAt, type Header, readHeader } from './arff-header.ts';
import { tooLargeCause } from './limits.ts';
import { plainNumber } from './numbers.ts';
import type { Cell, RowVisitor, Source, SourceRow } from './source.ts';
import { countFilledLines, nextLine, type Text } from './text.ts';

const FIRST_ROWS = 100;
const WEIGHTS = 'the row has a weight, and weights are not supported';

function cellOf(column: DeclaredColumn, text: string, isQuoted: boolean, fail: Fail): Cell {
  if (column.kind === 'numeric') {
    const value = plainNumber(text, '.');
    if (Math.abs(value) <= LARGEST_NUMBER) return value;
    if (!Number.isNaN(value)) fail(tooLargeCause(text, column.name));
    if (/^\s*(\?|<null>|nan)\s*$/i.test(text)) return null;
    return fail(`${quoted(column.name)} is numeric, but holds ${quoted(text.trim())}; a missing value is written ?`);
  }
  const symbol = isQuoted ? text : text.trim();
  if (!isQuoted && (symbol === '?' || symbol === '<null>')) return null;
  if (!column.symbols || column.symbols.has(symbol)) return symbol;
  return fail(`in ${quoted(column.name)}, ${unknownName('value', symbol, [...column.symbols])}`);
}

/** What a sparse row leaves out is 0, or the first symbol declared. */
function sparseRow(scanner: FieldScanner, columns: DeclaredColumn[], zeros: Cell[], fail: Fail): Cell[] {
  const cells = zeros.slice();
  const given = new Set<number>();
  scanner.list('}', () => {
    const written = scanner.field(' \t,}').text;
    const index = /^\d+$/.test(written) ? Number(written) : Infinity;
    if (index >= columns.length) fail(`${quoted(written)} is not an attribute number from 0 to ${columns.length - 1}`);
    if (given.has(index)) fail(`attribute ${index} is given twice`);
    given.add(index);
    const { text, isQuoted } = scanner.field(',}');
    cells[index] = cellOf(columns[index], text, isQuoted, fail);
  });
  if (scanner.peek() !== '') fail(scanner.peek() === ',' ? WEIGHTS : 'there is text after the closing }');
  return cells;
}

function denseFields(scanner: FieldScanner, hasCommas: boolean): Field[] {
  if (hasCommas) return scanner.list('', () => scanner.field(','));
  const fields: Field[] = [];
  while (scanner.peek() !== '') fields.push(scanner.field(' \t'));
  return fields;
}

function rowReader(columns: DeclaredColumn[]): (line: string, fail: Fail) => Cell[] | undefined {
  const zeros = columns.map(({ kind, symbols = [] }) => (kind === 'numeric' ? 0 : ([...symbols][0] ?? null)));
  return (line, fail) => {
    if (!/['"%{]/.test(line)) {
      const texts = line.split(',');
      if (texts.length === columns.length) return texts.map((text, index) => cellOf(columns[index], text, false, fail));
    }
    const scanner = new FieldScanner(line, fail);
    if (scanner.peek() === '') return undefined;
    if (scanner.take('{')) return sparseRow(scanner, columns, zeros, fail);
    const fields = denseFields(scanner, line.includes(','));
    if (fields[columns.length]?.text.startsWith('{')) fail(WEIGHTS);
    if (fields.length !== columns.length)
      fail(`the row has ${counted(fields.length, 'value')}, but the header declares ${columns.length}`);
    return fields.map(({ text, isQuoted }, index) => cellOf(columns[index], text, isQuoted, fail));
  };
}

/** Constructed rows may be fractional, or outside a declared range. */
function headerForConstructed({ lines, columns }: Header, rows: SourceRow[]): string[] {
  const widened = [...lines];
  for (const [index, { name, kind, line }] of columns.entries()) {
    const values = rows.map(({ cells }) => cells[index]).filter((cell) => typeof cell === 'number');
    if (kind !== 'numeric' || values.length === 0) continue;
    const declared = /\[([^[\],]+),([^[\],]+)\]$/.exec(lines[line - 1]);
    const bounds = values.concat(declared?.slice(1).map(Number).filter(Number.isFinite) ?? []).sort((a, b) => a - b);
    widened[line - 1] = `@attribute ${spelled(name)} real${declared ? ` [${bounds[0]}, ${bounds.at(-1)}]` : ''}`;
  }
  return widened;
}

/** ARFF, dense or sparse, and KEEL. */
export function arffSource({ body, join }: Text, file: string, extension: string): Source {
  const header = readHeader(body, file);
  const readRow = rowReader(header.columns);
  const eachRow = (visit: RowVisitor, maxRows = Infinity): void => {
    let line = header.lines.length;
    const fail: Fail = (cause) => failureAt(file, line)(cause);
    for (let offset = header.dataOffset, rows = 0; offset < body.length && rows < maxRows; ) {
      const end = nextLine(body, offset);
      const text = body.slice(offset, end).trim();
      offset = end;
      line++;
      const cells = text !== '' && readRow(text, fail);
      if (!cells) continue;
      visit(cells, line);
      rows++;
    }
  };
  const firstRows: Cell[][] = [];
  eachRow((cells) => firstRows.push(cells), FIRST_ROWS);

  const write = (rows: SourceRow[]): string => {
    const lines = body.split('\n');
    const spell = (cell: Cell): string => (cell === null ? '?' : spelled(String(cell)));
    const head = rows.some(({ line }) => line === undefined) ? headerForConstructed(header, rows) : header.lines;
    return join(head.concat(rows.map(({ cells, line }) => (line ? lines[line - 1] : cells.map(spell).join(',')))));
  };
  const { columns, classColumn } = header;
  const maxRows = countFilledLines(body.slice(header.dataOffset));
  return { file, columns, classColumn, decimal: '.', maxRows, firstRows, notes: new Set(), eachRow, extension, write };
}
