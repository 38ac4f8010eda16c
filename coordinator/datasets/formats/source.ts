import type { Numbers } from '../../../shared/data/table.ts';
import type { FileLocation } from '../../../shared/errors.ts';
import type { DecimalMark } from './read-options.ts';

/** Text as it stands in the file, a number where the format has typed cells, or null for a sure missing value. */
export type Cell = string | number | null;

/** Among numbers, NaN is a missing value. */
export type ColumnValues = Numbers | Cell[];

export interface SourceColumn {
  /** Empty where the file gives none. */
  name: string;
  /** What the file declares. Its cells have then been checked against that. */
  kind?: 'numeric' | 'nominal';
  /** The file, or its description, says that the column is no input. */
  unused?: boolean;
  /** The whole column, in a format with typed values. */
  values?: ColumnValues;
  /** Its type is one of categories, though its values may look like numbers. */
  isCategorical?: boolean;
  /** The name of the list or matrix that it is one element of. */
  array?: string;
  /** The type and the shape of one row of its NumPy array. */
  npy?: { dtype: string; rowShape: number[] };
  /** Why its values cannot be read. */
  fault?: string;
}

export interface SourceRow {
  cells: Cell[];
  /** Where it starts in the file. A constructed row has no line. */
  line?: number;
}

export type RowVisitor = (cells: Cell[], line: number) => void;

/** A data file of any format as columns and rows, before anything is made of their values. */
export interface Source {
  file: string;
  /** Of a source joined from several files. Their lines are numbered `LINES_PER_FILE` apart. */
  files?: string[];
  columns: SourceColumn[];
  /** The class column, if the file names one. */
  classColumn?: number;
  /** A column that numbers the test folds, if the format brings one. */
  foldColumn?: number;
  /** Whether each fold has training rows of its own, for which that column holds -1 - fold. */
  hasTrainingParts?: boolean;
  /** The second file of a matrix without labels. */
  labelsFile?: string;
  /** Of a file that numbers only the columns that it uses: the first and last number, and the same with more columns. */
  sparse?: { range: number[]; widened(range: number[]): Source };
  /** Undefined while the file leaves it open. */
  decimal?: DecimalMark;
  /** No fewer than its rows. */
  maxRows: number;
  firstRows: Cell[][];
  notes: Set<string>;
  /** Each row has a cell for each column; all are null in one that only takes up a position. It may be called again. */
  eachRow(visit: RowVisitor): void;
  /** The extension of what `write` gives, as in `.csv`. */
  extension: string;
  /** A file of the same form that holds these rows. */
  write(rows: SourceRow[]): string;
}

export const LINES_PER_FILE = 2 ** 30;

export function locate({ file, files = [file] }: Source, line: number): Required<FileLocation> {
  return { file: files[Math.floor(line / LINES_PER_FILE)], line: line % LINES_PER_FILE };
}

/** For a message: `line 7`, or `line 7 of test.csv`. */
export function lineName(source: Source, line: number): string {
  const found = locate(source, line);
  return `line ${found.line}${source.files ? ` of ${found.file}` : ''}`;
}
