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

function terminalTable({ caption, columns, rows }: TextTable): string {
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
  for (const row of rows.slice(0, MAX_ROWS)) table.push(row.map((content, place) => cell(cellOf(content).text, place)));
  const more = rows.length > MAX_ROWS ? `\n... and ${rows.length - MAX_ROWS} more rows` : '';
  return `${wrapped(caption)}\n\n${table.toString().replace(/ +$/gm, '')}${more}\n`;
}

function wrapped(paragraph: string): string {
  const width = Math.min(MAX_WIDTH, process.stdout.columns || MAX_WIDTH);
  return printable(paragraph).replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) +`, 'g'), '$1\n');
}

/** Paragraphs and tables, as plain text that ends with a line break. */
export function terminalText(blocks: (string | TextTable)[]): string {
  const parts = blocks.map((block) => (typeof block === 'string' ? wrapped(block) : `\n${terminalTable(block)}`));
  return `${parts
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n|\n$/g, '')}\n`;
}
