import { flatten, type Page } from './document.ts';
import { COLOURS, type Drawing } from './figures/drawing.ts';
import { withFootnote } from './figures/legend.ts';
import { fontNote, pdfOf } from './figures/pdf.ts';
import { svgOf } from './figures/svg.ts';
import { stemMaker, stemOf } from './file-stems.ts';
import { BEYOND_PDFLATEX, latexTable } from './latex.ts';
import { markdownTable } from './markdown.ts';
import type { Append } from './output-folder.ts';

/**
 * Writes each figure and each named table to files of its own, notes these in the block, and gives what the user must
 * know about them. They travel without the page, so each carries its `warning`.
 */
export async function writeExhibits({ title, warning, sections }: Page, append: Append): Promise<string[]> {
  const [tableStem, figureStem] = [stemMaker(), stemMaker()];
  const drawings: Drawing[] = [];
  let needsUnicode = false;
  const write = (block: { files?: string[] }, files: Record<string, string | Buffer>) => {
    for (const [path, content] of Object.entries(files)) append(path, content);
    block.files = [...Object.keys(files), ...(block.files ?? [])];
  };
  for (const block of flatten(sections)) {
    if (block.kind === 'figure') {
      const stem = figureStem(block.name);
      const drawing = warning ? withFootnote(block.drawing, warning, COLOURS.vermilion) : block.drawing;
      write(block, { [`figures/${stem}.svg`]: svgOf(drawing), [`figures/${stem}.pdf`]: await pdfOf(drawing) });
      drawings.push(drawing);
    } else if (block.kind === 'table' && block.name) {
      const stem = tableStem(block.name);
      const table = { ...block, caption: `${block.caption} ${warning}`.trim() };
      const latex = latexTable(table, `tab:${stemOf(title)}:${stem}`);
      write(block, { [`tables/${stem}.tex`]: latex, [`tables/${stem}.md`]: markdownTable(table) });
      needsUnicode ||= BEYOND_PDFLATEX.test(latex);
    }
  }
  const latexNote = 'Some names in the LaTeX tables need xelatex or lualatex, with a font that has their characters.';
  return [fontNote(drawings), needsUnicode ? latexNote : ''].filter(Boolean);
}
