import { type Cell, cellOf, type TextTable } from './document.ts';
import { printable } from './figures/markup.ts';

function escapeMarkdown(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|&~$#]/g, '\\$&');
}

function markdownCell({ text, bold }: Cell): string {
  return bold ? `**${escapeMarkdown(text)}**` : escapeMarkdown(text);
}

export function markdownTable({ caption, columns, rows, footer }: TextTable): string {
  const lines = [
    // Markdown has one row of headings.
    columns.map(({ group, title }) => (title ? escapeMarkdown(group ? `${group} ${title}` : title) : '')),
    columns.map(({ isText }) => (isText ? ':--' : '--:')),
    ...[...rows, ...(footer ? [footer] : [])].map((row) => row.map(cellOf).map(markdownCell)),
  ];
  return `${escapeMarkdown(caption)}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('')}`;
}
