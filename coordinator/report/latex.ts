import { type Cell, cellOf, columnGroups, type TextTable } from './document.ts';
import { printable } from './format.ts';

const ROWS_PER_PAGE = 42;
/** What pdflatex cannot set without further packages. */
export const BEYOND_PDFLATEX = /[^\n\x20-\x7e²À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĀ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-ž–—‘’“”…]/u;

const COMMANDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{\\char34}',
  '`': '\\textasciigrave{}',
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
    .replace(/[\\~^<>|"`{}[\]*&%$#_]/g, (character) => COMMANDS[character] ?? `\\${character}`)
    .replace(/-(?=-)/g, '-{}');
}

function latexCell({ text, bold }: Cell): string {
  const escaped = escapeLatex(text).replace(/^-(?=[\d.]*$)/, '$-$');
  return bold ? `\\textbf{${escaped}}` : escaped;
}

const latexRow = (cells: string[]) => `${cells.join(' & ')} \\\\`;

/** A booktabs table, ready for `\input`. A long one continues in further floats. */
export function latexTable({ caption, columns, rows }: TextTable, stem: string): string {
  const groups = columnGroups(columns);
  let next = 1;
  const rules = groups.map(({ title, span }) => {
    next += span;
    return title && `\\cmidrule(lr){${next - span}-${next - 1}}`;
  });
  const groupRow = latexRow(
    groups.map(({ title, span }) => title && `\\multicolumn{${span}}{c}{${escapeLatex(title)}}`),
  );
  const head = [
    ...(groups.length > 0 ? [groupRow, rules.join('')] : []),
    latexRow(columns.map(({ title }) => escapeLatex(title))),
  ];

  const floats: string[] = [];
  for (let first = 0; first === 0 || first < rows.length; first += ROWS_PER_PAGE) {
    floats.push(
      '\\begin{table}[htbp]',
      '\\centering\\small\\setlength{\\tabcolsep}{4pt}',
      first === 0
        ? `\\caption{${escapeLatex(caption)}}\\label{tab:${stem}}`
        : `Table~\\ref{tab:${stem}}, continued\\par`,
      '\\smallskip\\providecommand{\\resizebox}[3]{#3}',
      '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
      `\\begin{tabular}{${columns.map(({ isText }) => (isText ? 'l' : 'r')).join('')}}`,
      '\\toprule',
      ...head,
      '\\midrule',
      ...rows.slice(first, first + ROWS_PER_PAGE).map((row) => latexRow(row.map(cellOf).map(latexCell))),
      '\\bottomrule',
      '\\end{tabular}}',
      '\\end{table}',
    );
  }
  return `% Needs \\usepackage{booktabs}. With \\usepackage{graphicx} too, it shrinks to the width of the text.\n${floats.join('\n')}\n`;
}
