import { type Cell, cellOf, columnGroups, type TextTable } from './document.ts';
import { printable } from './figures/markup.ts';
import { printPanels, printWidth, printWidths, wrapWidth } from './table-layout.ts';

/** The text of a plain article, in ems and lines of 8 pt type. */
const PAGE = { ems: 43, lines: 44 };
/** LaTeX can hold only so many floats that wait for a page, so a table of more than a few ends its pages itself. */
const [FEW_FLOATS, FLOATS_HELD] = [3, 16];
/** What pdflatex cannot set without further packages. */
export const BEYOND_PDFLATEX = /[^\n\x20-\x7e±²À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĀ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-ž–—‘’“”…]/u;

const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{\\char34}',
  '`': '\\textasciigrave{}',
  // The text sign would bring a bitmap font.
  '±': '$\\pm$',
  // Balanced, as BibTeX needs.
  '{': '\\textbraceleft{}',
  '}': '\\textbraceright{}',
  // At the start of a row, these would be read as arguments of the line break before.
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
};

export function escapeLatex(text: string): string {
  return printable(text)
    .replace(/[\\~^<>|"`{}[\]*&%$#_±]/g, (character) => COMMANDS[character] ?? `\\${character}`)
    .replace(/-(?=-)/g, '-{}');
}

const latexRow = (cells: string[]) => `${cells.join(' & ')} \\\\`;

/** Text that is wider than `ems` is wrapped, within words too if it must be. */
function fitted(text: string, ems: number, alignment: string): string {
  if (printWidth(text) <= ems) return escapeLatex(text).replace(/^-(?=[\d.]*(?: ±|$))/, '$$-$$');
  const pieces = text.match(/[\p{L}\p{M}\p{N}.]{1,6}[^\p{L}\p{M}\p{N}.]?|./gsu) ?? [];
  const breakable = pieces.map(escapeLatex).join('\\penalty50{}');
  return `\\parbox[t]{${ems.toFixed(1)}em}{\\${alignment}\\strut ${breakable}\\strut}`;
}

function headOf(table: TextTable): string[] {
  const { columns } = table;
  const widths = printWidths(table);
  const titles = columns.map(({ title, isText }, index) =>
    fitted(title, wrapWidth(table, index), isText ? 'raggedright' : 'raggedleft'),
  );
  let next = 0;
  const groups = columnGroups(columns).map(({ title, span }) => {
    const ems = widths.slice(next, next + span).reduce((a, b) => a + b) - 0.8;
    next += span;
    return {
      heading: title && `\\multicolumn{${span}}{c}{${fitted(title, ems, 'centering')}}`,
      rule: title && `\\cmidrule(lr){${next - span + 1}-${next}}`,
    };
  });
  const above = [latexRow(groups.map(({ heading }) => heading)), groups.map(({ rule }) => rule).join('')];
  return [...(groups.length > 0 ? above : []), latexRow(titles)];
}

/** The lines of a table's body, for one page after another. */
function pagesOf(table: TextTable): string[][] {
  const { columns, rows, footer } = table;
  const limitOf = (column: number) => (columns[column].isText ? wrapWidth(table, column) : Infinity);
  const latexCell = ({ text, bold }: Cell, column: number) => {
    const content = fitted(text, limitOf(column), 'raggedright');
    return bold ? `\\textbf{${content}}` : content;
  };
  const pages: string[][] = [[]];
  let lines = 0;
  for (const row of footer ? [...rows, footer] : rows) {
    const cells = row.map(cellOf);
    const height = Math.max(1, ...cells.map(({ text }, column) => Math.ceil(printWidth(text) / limitOf(column))));
    if (lines > 0 && lines + height > PAGE.lines && row !== footer) {
      pages.push([]);
      lines = 0;
    }
    lines += height;
    pages[pages.length - 1].push(...(row === footer ? ['\\midrule'] : []), latexRow(cells.map(latexCell)));
  }
  return pages;
}

/** A booktabs table in 8 pt type, ready for `\input`. A long or wide one continues in further floats. */
export function latexTable(table: TextTable, label: string): string {
  const parts = printPanels(table, PAGE.ems).flatMap((panel) => pagesOf(panel).map((body) => ({ panel, body })));
  const floats = parts.flatMap(({ panel, body }, index) => [
    '\\begin{table*}[htbp]',
    '\\centering',
    index === 0 ? `\\caption{${escapeLatex(table.caption)}}\\label{${label}}` : `Table~\\ref{${label}}, continued\\par`,
    '\\smallskip\\fontsize{8}{9.5}\\selectfont\\setlength{\\tabcolsep}{3pt}',
    `\\begin{tabular}{${panel.columns.map(({ isText }) => (isText ? 'l' : 'r')).join('')}}`,
    '\\toprule',
    ...headOf(panel),
    '\\midrule',
    ...body,
    '\\bottomrule',
    '\\end{tabular}',
    '\\end{table*}',
    ...(parts.length > FEW_FLOATS && (parts.length - 1 - index) % FLOATS_HELD === 0 ? ['\\clearpage'] : []),
  ]);
  return `% Needs \\usepackage{booktabs}.\n${floats.join('\n')}\n`;
}
