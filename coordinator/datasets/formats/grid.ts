import { InputError } from '../../../shared/errors.ts';
import { counted, quoted } from '../../../shared/wording.ts';
import { filledCount, findLayout, type GridRow, type Layout } from './layout.ts';
import { checkLimit } from './limits.ts';
import { isBlank } from './missing.ts';
import { decimalVotes, looksNumeric } from './numbers.ts';
import type { DecimalMark, ReadOptions } from './read-options.ts';
import type { Cell, RowVisitor, Source, SourceRow } from './source.ts';

/** Cells with no word on what they mean: a delimited file or a sheet. */
export interface Grid {
  file: string;
  maxRows: number;
  /** The decimal mark to assume where the numbers do not show it. */
  usualDecimal?: DecimalMark;
  /** Visits the rows after any `skip`, until `visit` returns false. */
  eachRow(visit: (cells: Cell[], line: number) => boolean): void;
  extension: string;
  write(rows: SourceRow[], decimal: DecimalMark | undefined): string;
}

const SAMPLE = { rows: 1000, leastRows: 30, cells: 50_000 };
const TOTAL = /^\s*(grand total|totals?|mean|average|totale|sum|summe|suma|gesamt):?\s*$/i;

const excerpt = ({ cells }: GridRow): string => quoted(cells.filter((cell) => !isBlank(cell)).join(' '));

function sampleOf(grid: Grid): GridRow[] {
  const rows: GridRow[] = [];
  let cellCount = 0;
  grid.eachRow((cells, line) => {
    checkLimit('columns', cells.length, { file: grid.file, line });
    if (cells.every(isBlank)) return true;
    rows.push({ cells, line });
    cellCount += cells.length;
    return rows.length < SAMPLE.leastRows || (rows.length < SAMPLE.rows && cellCount < SAMPLE.cells);
  });
  return rows;
}

function namesOf({ header, width, extent }: Layout, data: GridRow[], file: string): string[] {
  if (!header)
    return Array.from({ length: extent }, (_, index) =>
      data.every(({ cells }) => isBlank(cells[index])) ? '' : `column${index + 1}`,
    );
  const names = header.cells.map((cell) =>
    String(cell ?? '')
      .normalize()
      .replace(/\s+/g, ' ')
      .trim(),
  );
  // NumPy writes its header as a comment.
  if (names[0] === '#' && names.length === width + 1) names.shift();
  if (names.length >= extent) return names.slice(0, Math.max(extent, names.findLastIndex(Boolean) + 1));
  const starts = data.map(({ cells }) => cells[0]);
  const hasRowNames = names.length === extent - 1 && new Set(starts).size === starts.length;
  if (hasRowNames) return ['', ...names];
  throw raggedError(width, names.length, file, data.find(({ cells }) => cells.length === width)?.line);
}

function raggedError(found: number, expected: number, file: string, line?: number): InputError {
  const hint = found > expected ? '; a value that holds the delimiter, such as a decimal comma, needs quotes' : '';
  return new InputError(`the row has ${counted(found, 'field')}, but the table has ${expected} columns${hint}`, {
    file,
    line,
  });
}

function decimalOf(grid: Grid, data: GridRow[], { numericColumns }: Layout): DecimalMark | undefined {
  const votes = decimalVotes(data.flatMap(({ cells }) => numericColumns.map((index) => cells[index] ?? null)));
  if (votes['.'] > 0) return votes[','] > 0 ? undefined : '.';
  return votes[','] > 0 ? ',' : grid.usualDecimal;
}

/** Finds the table in a grid: below any titles, and above any total or footnotes. */
export function gridSource(grid: Grid, options: ReadOptions): Source {
  const { file, maxRows, extension } = grid;
  const sample = sampleOf(grid);
  if (sample.length === 0)
    throw new InputError(options.skip ? 'nothing is left after `skip`' : 'it is empty', { file });
  if (sample[0].cells.some((cell) => String(cell).includes('\0')))
    throw new InputError('a cell holds zero bytes; correct it, or check `encoding`', { file, line: sample[0].line });
  const layout = findLayout(sample, file, options);
  const data = sample.slice(layout.dataStart);
  if (data.length === 0) throw new InputError('it has no data rows', { file });
  if (layout.extent < 2) {
    const cause = data.every(({ cells }) => /[,;\t|]/.test(String(cells[0])))
      ? 'each row is one cell, or wrapped in quotes as a whole; split it into columns (in Excel, with Text to Columns)'
      : 'only one column was found; if there are more, set `delimiter`';
    throw new InputError(cause, { file, line: data[0].line });
  }
  const names = namesOf(layout, data, file);
  const width = names.length;

  const notes = new Set<string>();
  const above = sample.slice(0, layout.dataStart).filter((row) => row !== layout.header);
  if (above.length > 0)
    notes.add(
      `left out ${counted(above.length, 'line')} above the data, starting with line ${above[0].line}: ${excerpt(above[0])}`,
    );
  if (!layout.header && options.header === undefined)
    notes.add(
      `line ${data[0].line} looks like data, so the columns are named column1, column2, ...; \`header\` overrides that`,
    );

  const isRemark = (cells: Cell[]): boolean =>
    (cells.length < width || (width > 2 && isBlank(cells[width - 1]))) &&
    filledCount(cells) === 1 &&
    !cells.some(looksNumeric);
  const isTotal = ({ cells, line }: GridRow): boolean =>
    cells.some(
      (cell, index) => TOTAL.test(String(cell)) && !data.some((row) => row.line !== line && row.cells[index] === cell),
    );

  const blankRow = names.map(() => null);
  const eachRow = (visit: RowVisitor): void => {
    const emit = ({ cells, line }: GridRow): void => {
      if (cells.length !== width) {
        if (cells.length < width || !cells.slice(width).every(isBlank))
          throw raggedError(cells.length, width, file, line);
        cells.length = width;
      }
      visit(cells, line);
    };
    // The latest row and what is under it wait, since only the end of the file shows them to be a footer.
    const waiting: GridRow[] = [];
    const start = layout.header ? layout.header.line + 1 : above.length > 0 ? data[0].line : 0;
    grid.eachRow((cells, line) => {
      if (line < start) return true;
      if (line < data[0].line || cells.every(isBlank)) {
        // pandas and R count a row of empty cells, or of units, but no empty line.
        if (cells.length > 1) waiting.push({ cells: blankRow, line });
      } else if (cells.length !== width && String(cells[0]).startsWith('#'))
        notes.add('left out comment lines that start with #');
      else {
        if (!isRemark(cells)) waiting.splice(0).forEach(emit);
        waiting.push({ cells, line });
      }
      return true;
    });
    const remarks = waiting.filter(({ cells }) => cells !== blankRow);
    if (remarks.length > 0 && !isRemark(remarks[0].cells) && !isTotal(remarks[0])) emit(remarks.shift() as GridRow);
    if (remarks.length > 0)
      notes.add(
        `left out ${counted(remarks.length, 'line')} below the data, starting with line ${remarks[0].line}: ${excerpt(remarks[0])}`,
      );
  };

  const decimal = options.decimal ?? decimalOf(grid, data, layout);

  return {
    file,
    columns: names.map((name) => ({ name })),
    decimal,
    maxRows,
    firstRows: data.map(({ cells }) => cells),
    notes,
    eachRow,
    extension,
    write: (rows) => grid.write(layout.header ? [layout.header, ...rows] : rows, decimal),
  };
}
