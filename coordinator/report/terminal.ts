import Table from 'cli-table3';
import { cellOf, columnGroups, type TextTable } from './document.ts';
import { printable } from './format.ts';

const MAX_ROWS = 200;
const MAX_WIDTH = 100;
const BORDERS = ['top', 'bottom'].flatMap((side) => [side, `${side}-mid`, `${side}-left`, `${side}-right`]);
const RULES = ['left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const PLAIN = {
  chars: { ...Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, ''])), middle: ' ' },
  style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
};

function aligned({ columns, rows }: Pick<TextTable, 'columns' | 'rows'>): string {
  const table = new Table(PLAIN);
  const opensGroup = columns.map(({ group }, place) => place > 0 && (!group || group !== columns[place - 1].group));
  const cell = (text: string, place: number): Table.CellOptions => ({
    content: printable(text),
    hAlign: columns[place].isText ? 'left' : 'right',
    style: { 'padding-left': opensGroup[place] ? 1 : 0 },
  });
  const groups = columnGroups(columns);
  if (groups.length > 0) {
    table.push(groups.map(({ title, span }) => ({ content: title && ` ${printable(title)}`, colSpan: span })));
  }
  table.push(columns.map(({ title }, place) => cell(title, place)));
  for (const row of rows) table.push(row.map((content, place) => cell(cellOf(content).text, place)));
  return table.toString().replace(/ +$/gm, '');
}

/** A table too wide for the terminal goes on below, between groups of columns, and repeats its first column. */
function panels({ columns, rows }: Pick<TextTable, 'columns' | 'rows'>, width: number): string[] {
  const panel = (from: number, to: number): string => {
    const isShown = (_: unknown, place: number): boolean => place === 0 || (place >= from && place < to);
    return aligned({ columns: columns.filter(isShown), rows: rows.map((row) => row.filter(isShown)) });
  };
  const fits = (text: string): boolean => text.split('\n').every((line) => line.length <= width);
  const whole = panel(1, columns.length);
  if (fits(whole)) return [whole];
  const ends = columns.flatMap(({ group }, place) =>
    place > 0 && (!group || group !== columns[place + 1]?.group) ? [place + 1] : [],
  );
  const parts: string[] = [];
  let from = 1;
  for (const [at, end] of ends.entries()) {
    if (end < columns.length && fits(panel(from, ends[at + 1]))) continue;
    parts.push(panel(from, end));
    from = end;
  }
  return parts;
}

function terminalTable({ caption, columns, rows }: TextTable, width: number): string {
  const more = rows.length > MAX_ROWS ? `\n... and ${rows.length - MAX_ROWS} more rows` : '';
  const parts = panels({ columns, rows: rows.slice(0, MAX_ROWS) }, width);
  return `${wrapped(caption, width)}\n\n${parts.join('\n\n')}${more}\n`;
}

function wrapped(paragraph: string, columns: number): string {
  const width = Math.min(MAX_WIDTH, columns);
  return printable(paragraph).replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) +`, 'g'), '$1\n');
}

/** Paragraphs and tables, as plain text that ends with a line break. */
export function terminalText(blocks: (string | TextTable)[], width = process.stdout.columns || Infinity): string {
  const parts = blocks.map((block) =>
    typeof block === 'string' ? wrapped(block, width) : `\n${terminalTable(block, width)}`,
  );
  return `${parts
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n|\n$/g, '')}\n`;
}
