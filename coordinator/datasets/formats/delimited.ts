import Papa from 'papaparse';
import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { FORMULA } from '../../formula.ts';
import { commonest } from './commonest.ts';
import { type Grid, gridSource } from './grid.ts';
import { looksNumeric } from './numbers.ts';
import type { DecimalMark, ReadOptions } from './read-options.ts';
import type { Cell, Source } from './source.ts';
import { countFilledLines, nextLine, type Text } from './text.ts';

const DELIMITERS = ['\t', ';', '|', ','];
const DELIMITER_NAMES = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);
const HEAD_LINES = 200;
const CHUNK_CHARACTERS = 1 << 20;

function offsetAfter(text: string, lines: number): number {
  let offset = 0;
  for (let line = 0; line < lines && offset < text.length; line++) offset = nextLine(text, offset);
  return offset;
}

/** The delimiter that cuts the most lines into the same number of fields, and of equals the one that gives the most. */
function findDelimiter(text: string): string {
  const head = text.slice(0, Math.min(offsetAfter(text, HEAD_LINES), CHUNK_CHARACTERS));
  // A quote only counts right after the delimiter.
  const spaced = DELIMITERS.map((delimiter) => `${delimiter} `).filter((delimiter) => head.includes(`${delimiter}"`));
  const fits = [...spaced, ...DELIMITERS, ' '].map((delimiter) => {
    const rows = Papa.parse<string[]>(head, { delimiter, newline: '\n', comments: '#' }).data;
    const widths = rows.map((cells) => fieldsOf(cells, delimiter).length).filter((width) => width > 1);
    const [width, lines] = commonest(widths) ?? [0, 0];
    // Titles and labels hold spaces too.
    return { delimiter, width, lines: delimiter === ' ' ? lines / 2 : lines };
  });
  return fits.sort((a, b) => b.lines - a.lines || b.width - a.width)[0].delimiter;
}

function fieldsOf(cells: string[], delimiter: string): string[] {
  return delimiter === ' ' ? cells.filter(Boolean) : cells;
}

function givenDelimiter(given: string, file: string): string {
  if (/["\r\n]/.test(given)) throw new InputError(`${quoted(given)} cannot be the delimiter`, { file });
  return DELIMITER_NAMES.get(given) ?? given;
}

function delimitedLine(cells: Cell[], delimiter: string, decimal: DecimalMark = '.'): string {
  // Between spaces, an empty field would vanish.
  const blank = delimiter === ' ' ? 'NA' : '';
  const spell = (cell: Cell): string =>
    typeof cell === 'number' ? String(cell).replace('.', decimal) : (cell ?? blank);
  return Papa.unparse([cells.map(spell)], { delimiter });
}

/** Rows that come from another format, with their text kept from being run as a formula. */
export function spreadsheetText(rows: Cell[][], delimiter: string, decimal?: DecimalMark): string {
  const asText = (cell: Cell): Cell =>
    typeof cell === 'string' && FORMULA.test(cell) && !looksNumeric(cell) ? `'${cell}` : cell;
  return rows.map((cells) => `${delimitedLine(cells.map(asText), delimiter, decimal)}\n`).join('');
}

/** CSV, TSV, and columns between spaces. */
export function delimitedSource({ body, join }: Text, file: string, extension: string, options: ReadOptions): Source {
  const excelHint = /^"?sep=(.)"?\n/i.exec(body)?.[1];
  const skipped = Math.max(options.skip ?? 0, excelHint ? 1 : 0);
  const text = body.slice(offsetAfter(body, skipped));
  const delimiter = options.delimiter ? givenDelimiter(options.delimiter, file) : (excelHint ?? findDelimiter(text));

  const eachRow = (visit: (cells: Cell[], line: number, start: number, end: number) => boolean): void => {
    let line = skipped + 1;
    let offset = 0;
    const step = ({ data, errors, meta }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void => {
      if (errors.length > 0)
        throw new InputError('a quoted field is not closed, or has a quote inside that is not doubled', { file, line });
      if (!visit(fieldsOf(data, delimiter), line, offset, meta.cursor)) parser.abort();
      for (; offset < Math.min(meta.cursor, text.length); offset = nextLine(text, offset)) line++;
    };
    // Unchunked, Papa Parse splits the whole text into lines at once. Its types leave the option out for strings.
    const chunked = { chunkSize: CHUNK_CHARACTERS };
    Papa.parse<string[]>(text, { delimiter, newline: '\n', step, ...chunked });
  };
  const usualDecimal = /^[, ]/.test(delimiter) ? '.' : undefined;
  const write: Grid['write'] = (rows, decimal) => {
    const wanted = new Set(rows.flatMap(({ line }) => line ?? []));
    const originals = new Map<number | undefined, string>();
    eachRow((_, line, start, end) => {
      if (wanted.has(line)) originals.set(line, text.slice(start, text[end - 1] === '\n' ? end - 1 : end));
      return originals.size < wanted.size;
    });
    return join(rows.map(({ cells, line }) => originals.get(line) ?? delimitedLine(cells, delimiter, decimal)));
  };
  return gridSource({ file, maxRows: countFilledLines(text), usualDecimal, eachRow, extension, write }, options);
}
