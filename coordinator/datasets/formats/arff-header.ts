import { InputError, unknownName } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { type Fail, FieldScanner } from './arff-fields.ts';
import { checkLimit } from './limits.ts';
import type { SourceColumn } from './source.ts';
import { nextLine } from './text.ts';

export interface DeclaredColumn extends SourceColumn {
  line: number;
  /** In the order of declaration. A string or date attribute has none. */
  symbols?: Set<string>;
}

export interface Header {
  columns: DeclaredColumn[];
  classColumn?: number;
  /** Up to and including `@data`. */
  lines: string[];
  dataOffset: number;
}

const KEYWORDS = ['@relation', '@attribute', '@inputs', '@input', '@outputs', '@output', '@data'];
const TYPES = ['numeric', 'real', 'integer', 'string', 'date'];

export function failureAt(file: string, line: number): Fail {
  return (cause) => {
    throw new InputError(cause, { file, line });
  };
}

function readAttribute(scanner: FieldScanner, line: number, fail: Fail): DeclaredColumn {
  const name = scanner.field(' \t{').text;
  if (name === '') fail('an attribute has no name');
  if (scanner.take('{')) {
    const symbols = scanner.list('}', () => scanner.field(',}').text);
    return { name, line, kind: 'nominal', symbols: new Set(symbols) };
  }
  const type = scanner.field(' \t[(').text.toLowerCase();
  if (type === 'relational') fail(`${quoted(name)} is a relational attribute, and only flat tables are read`);
  if (!TYPES.includes(type)) fail(unknownName('attribute type', type, TYPES));
  return { name, line, kind: type === 'string' || type === 'date' ? 'nominal' : 'numeric' };
}

/** KEEL's header is ARFF's with ranges, `@inputs` and `@outputs` added, so one grammar reads both. */
export function readHeader(text: string, file: string): Header {
  const columns: DeclaredColumn[] = [];
  const indices = new Map<string, number>();
  const lines: string[] = [];
  let inputs: Set<number> | undefined;
  let classColumn: number | undefined;

  for (let offset = 0; offset < text.length; offset = nextLine(text, offset)) {
    const line = lines.push(text.slice(offset, nextLine(text, offset)).trimEnd());
    const fail = failureAt(file, line);
    const scanner = new FieldScanner(lines[line - 1], fail);
    if (scanner.peek() === '') continue;
    const namedColumns = (): number[] =>
      scanner
        .list('', () => scanner.field(',').text)
        .filter((name) => name !== '')
        .map((name) => indices.get(name) ?? fail(unknownName('attribute', name, [...indices.keys()])));

    const keyword = scanner.field(' \t').text.toLowerCase();
    if (!keyword.startsWith('@')) fail(`${quoted(lines[line - 1])} stands before the @data line`);
    if (!KEYWORDS.includes(keyword)) fail(unknownName('keyword', keyword, KEYWORDS));
    if (keyword === '@attribute') {
      const column = readAttribute(scanner, line, fail);
      if (indices.has(column.name)) fail(`attribute ${quoted(column.name)} is declared twice`);
      indices.set(column.name, columns.push(column) - 1);
      checkLimit('columns', columns.length, { file, line }, ' or more');
    } else if (keyword.startsWith('@input')) {
      inputs = new Set([...(inputs ?? []), ...namedColumns()]);
    } else if (keyword.startsWith('@output')) {
      const outputs = namedColumns();
      if (outputs.length > 1) fail('there are several outputs, and only one can be the class');
      classColumn = outputs[0];
    } else if (keyword === '@data') {
      if (columns.length === 0) fail('no attribute is declared before @data');
      if (scanner.peek() !== '') fail('rows must start on the line after @data');
      for (const [index, column] of columns.entries()) column.unused = inputs?.has(index) === false;
      return { columns, classColumn, lines, dataOffset: nextLine(text, offset) };
    }
  }
  throw new InputError('the file ends without an @data line', { file, line: Math.max(lines.length, 1) });
}
