import type { MissingTest } from '../formats/missing.ts';
import type { ReadOptions } from '../formats/read-options.ts';
import type { Source } from '../formats/source.ts';

/** What the steps that make sense of a column need to know of it. */
export interface Column {
  /** Among the source's columns. */
  index: number;
  name: string;
  rows: number;
  /** The kind that the user has set, which also silences the doubts about the column. */
  given?: 'numeric' | 'nominal';
  /** The kind that the file declares. */
  declared?: 'numeric' | 'nominal';
  missing: MissingTest;
  options: ReadOptions;
  source: Source;
}
