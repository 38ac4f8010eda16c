import PDFDocument from 'pdfkit';
import { printable } from '../format.ts';

/** What Helvetica lacks: as one of PDF's built-in fonts, it has the characters of Windows-1252 only. */
export const NOT_IN_HELVETICA = /[^\x20-\x7e\xa0-\xff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]/gu;

const MAX_LABEL_LENGTH = 36;

let gauge: PDFKit.PDFDocument | undefined;

/** In Helvetica, which Arial matches. Any other character is given a full square. */
export function textWidth(text: string, size: number): number {
  gauge ??= new PDFDocument({ autoFirstPage: false });
  return gauge.fontSize(size).widthOfString(text.replace(NOT_IN_HELVETICA, '—'));
}

/** A user's name as a figure shows it. A long one loses its middle, since variants tend to differ at the end. */
export function labelOf(name: string): string {
  const characters = [...printable(name).normalize()];
  const half = MAX_LABEL_LENGTH / 2;
  if (characters.length > MAX_LABEL_LENGTH) characters.splice(half, characters.length - 2 * half + 1, '…');
  return characters.join('');
}
