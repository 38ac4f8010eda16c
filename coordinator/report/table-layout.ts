// How a table is fitted to a terminal, a printed page or a LaTeX column.

import { cellOf, type TextTable } from './document.ts';

/** A table too wide goes on in further panels, which repeat its first column. A group of columns stays whole if it fits. */
export function panelsOf(table: TextTable, fits: (panel: TextTable) => boolean): TextTable[] {
  if (fits(table)) return [table];
  const { columns, rows, footer } = table;
  const panel = (from: number, to: number): TextTable => {
    const shown = <Item>(items: Item[]) => [items[0], ...items.slice(from, to)];
    return { ...table, columns: shown(columns), rows: rows.map(shown), footer: footer && shown(footer) };
  };
  const panels: TextTable[] = [];
  for (let from = 1; from < columns.length; ) {
    let to = from + 1;
    while (to < columns.length && fits(panel(from, to + 1))) to++;
    const { group } = columns[to] ?? {};
    const groupStart = columns.findLastIndex((column, index) => index < to && column.group !== group) + 1;
    if (group && groupStart > from) to = groupStart;
    panels.push(panel(from, to));
    from = to;
  }
  return panels.length > 0 ? panels : [table];
}

function widthOf(character: string): number {
  if (/[ .,:;il'!]/.test(character)) return 0.34;
  if (/[MW@\u2e80-\u{10ffff}]/u.test(character)) return 1.1;
  return /[\p{Lu}mw%&#+=±<>~^-]/u.test(character) ? 0.84 : 0.56;
}

const ASCII_WIDTHS = Array.from({ length: 128 }, (_, code) => widthOf(String.fromCharCode(code)));

/** In ems, and a little generous for the usual fonts of print. */
export function printWidth(text: string): number {
  let width = 0;
  for (const character of text) width += ASCII_WIDTHS[character.charCodeAt(0)] ?? widthOf(character);
  return width;
}

/** On paper, a longer cell or heading is wrapped. In ems. */
export const WRAP_AT = { text: 14, number: 7.5 };
const COLUMN_GAP = 0.8;

export function wrapWidth({ columns }: TextTable, column: number): number {
  return columns[column].isText ? WRAP_AT.text : WRAP_AT.number;
}

/** The width of each column on paper, in ems. */
export function printWidths(table: TextTable): number[] {
  const { columns, rows, footer = [] } = table;
  return columns.map(({ title }, column) => {
    const texts = new Set([...rows, footer].map((row) => cellOf(row[column] ?? '').text));
    const widest = Math.max(0, ...[...texts].map(printWidth));
    const limit = wrapWidth(table, column);
    return (
      COLUMN_GAP +
      Math.max(Math.min(limit, printWidth(title)), columns[column].isText ? Math.min(limit, widest) : widest)
    );
  });
}

export function printPanels(table: TextTable, ems: number): TextTable[] {
  const widths = printWidths(table);
  const byColumn = new Map(table.columns.map((column, index) => [column, widths[index]]));
  return panelsOf(
    table,
    ({ columns }) => columns.reduce((total, column) => total + (byColumn.get(column) ?? 0), 0) <= ems,
  );
}
