import { InputError } from '../../../shared/errors.ts';
import type { Drawing } from './drawing.ts';
import { fontNote, pdfOf } from './pdf.ts';
import { svgOf } from './svg.ts';

export function checkFigureFile(file: string): void {
  if (!/\.(svg|pdf)$/i.test(file)) throw new InputError('a figure must end in .svg or .pdf', { file });
}

/** In the format that the file's name asks for. `notes` are for the user. */
export async function figureFile(
  drawing: Drawing,
  file: string,
): Promise<{ content: string | Buffer; notes: string[] }> {
  if (!/\.pdf$/i.test(file)) return { content: svgOf(drawing), notes: [] };
  return { content: await pdfOf(drawing), notes: [fontNote([drawing])].filter(Boolean) };
}
