// What a report says, apart from how it is written down. Every string is plain text; each writer escapes it.

import type { Figure } from './figures/drawing.ts';

export type { Figure };

/** What a ranking is of: its name in file names, and for a reader. */
export interface Subject {
  name: string;
  title: string;
}

export interface Cell {
  text: string;
  /** What a sortable table sorts by, where the text would mislead. */
  value?: number;
  bold?: boolean;
  /** The whole text, where `text` only counts some names. A page unfolds it. */
  full?: string;
  /** The id of a section that says more. It is a link where the page has that section. */
  link?: string;
  /** On a page, a gain or a loss is shaded, and a large one more so. */
  shade?: 'gain' | 'loss' | 'large-gain' | 'large-loss';
}

/** A sentence in a list. */
export interface Item extends Pick<Cell, 'text' | 'full'> {
  /** What it holds for. */
  scope?: string;
}

export interface Column {
  title: string;
  /** A heading over neighbouring columns that share it. */
  group?: string;
  /** Numbers, the default, are set flush right. */
  isText?: boolean;
}

export interface TextTable {
  kind: 'table';
  /** With a name, it is also written to `tables/NAME.tex` and `.md`. The name is made safe as a file name. */
  name?: string;
  caption: string;
  columns: Column[];
  rows: (string | Cell)[][];
  /** A last row that sums up the others, and is not sorted with them. */
  footer?: (string | Cell)[];
  /** The outputs that hold it too. */
  files?: string[];
}

export interface Section {
  kind: 'section';
  title: string;
  id?: string;
  /** Follows the title, also while it is folded. */
  summary?: string;
  /** Shown closed until the reader opens it. */
  folded?: boolean;
  blocks: Block[];
}

/** A string is a paragraph. */
export type Block =
  | string
  | TextTable
  | Figure
  | Section
  | { kind: 'list'; items: Item[] }
  | { kind: 'code'; text: string }
  | { kind: 'files'; paths: string[] };

export interface Page {
  title: string;
  subtitle: string;
  /** Shown above everything else. */
  warning: string;
  sections: Section[];
}

export function section(title: string, blocks: Block[]): Section {
  return { kind: 'section', title, blocks };
}

export function folded(title: string, blocks: Block[]): Section {
  return { ...section(title, blocks), folded: true };
}

export function cellOf(cell: string | Cell): Cell {
  return typeof cell === 'string' ? { text: cell } : cell;
}

/** The headings above the columns' own, each with the number of columns under it. Empty when no column has one. */
export function columnGroups(columns: Column[]): { title: string; span: number }[] {
  const groups: { title: string; span: number }[] = [];
  for (const { group = '' } of columns) {
    const last = groups.at(-1);
    if (group && last?.title === group) last.span++;
    else groups.push({ title: group, span: 1 });
  }
  return groups.some(({ title }) => title) ? groups : [];
}

/** Every block, those inside sections too. */
export function flatten(blocks: Block[]): Exclude<Block, string>[] {
  return blocks.flatMap((block) => {
    if (typeof block === 'string') return [];
    return block.kind === 'section' ? [block, ...flatten(block.blocks)] : [block];
  });
}
