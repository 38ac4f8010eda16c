import { type Block, flatten } from './document.ts';
import { fontNote } from './figures/pdf.ts';
import { stemMaker } from './file-stems.ts';
import { BEYOND_PDFLATEX, latexTable } from './latex.ts';
import { markdownTable } from './markdown.ts';
import type { Append } from './output-folder.ts';

/**
 * Writes each figure and each named table to files of its own, and gives what the user must know about them.
 * The tables travel without the page, so each caption carries its `warning`.
 */
export function writeExhibits(blocks: Block[], append: Append, warning = ''): string[] {
  const [tableStem, figureStem] = [stemMaker(), stemMaker()];
  const svgs: string[] = [];
  let needsUnicode = false;
  for (const block of flatten(blocks)) {
    if (block.kind === 'figure') {
      const stem = figureStem(block.name);
      append(`figures/${stem}.svg`, block.svg);
      append(`figures/${stem}.pdf`, block.pdf);
      svgs.push(block.svg);
    } else if (block.kind === 'table' && block.name) {
      const stem = tableStem(block.name);
      const table = { ...block, caption: `${block.caption} ${warning}`.trim() };
      const latex = latexTable(table, stem);
      append(`tables/${stem}.tex`, latex);
      append(`tables/${stem}.md`, markdownTable(table));
      needsUnicode ||= BEYOND_PDFLATEX.test(latex);
    }
  }
  const latexNote = 'Some names in the LaTeX tables need xelatex or lualatex, with a font that has their characters.';
  return [fontNote(svgs), needsUnicode ? latexNote : ''].filter(Boolean);
}
