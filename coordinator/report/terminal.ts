import Table from 'cli-table3';
import { cellOf, columnGroups, type TextTable } from './document.ts';
import { printable } from './figures/markup.ts';
import { panelsOf } from './table-layout.ts';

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
  const opensGroup = columns.map(({ group }, index) => index > 0 && (!group || group !== columns[index - 1].group));
  const cell = (text: string, index: number): Table.CellOptions => ({
    content: printable(text),
    hAlign: columns[index].isText ? 'left' : 'right',
    style: { 'padding-left': opensGroup[index] ? 1 : 0 },
  });
  const groups = columnGroups(columns);
  if (groups.length > 0) {
    table.push(groups.map(({ title, span }) => ({ content: title && ` ${printable(title)}`, colSpan: span })));
  }
  table.push(columns.map(({ title }, index) => cell(title, index)));
  for (const row of rows) table.push(row.map((content, index) => cell(cellOf(content).text, index)));
  return table.toString().replace(/ +$/gm, '');
}

function terminalTable(table: TextTable, width: number): string {
  const { caption, rows } = table;
  const more = rows.length > MAX_ROWS ? `\n... and ${rows.length - MAX_ROWS} more rows` : '';
  const fits = (panel: TextTable) =>
    width === Infinity ||
    aligned(panel)
      .split('\n')
      .every((line) => line.length <= width);
  const parts = panelsOf({ ...table, rows: rows.slice(0, MAX_ROWS) }, fits).map(aligned);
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
