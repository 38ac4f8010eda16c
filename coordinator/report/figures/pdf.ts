import { buffer } from 'node:stream/consumers';
import type { Font } from 'fontkit';
import PDFDocument from 'pdfkit';
import { type Drawing, outerSize, type Shape, shapesOf, TEXT_BASELINE, type Text, textsOf } from './drawing.ts';
import { fontFor, lacking } from './fonts.ts';

type Pdf = PDFKit.PDFDocument;

const POINTS_PER_PIXEL = 0.75;
/** Where a text starts, in parts of its width. */
const TEXT_START = { center: -0.5, right: -1 };

/** What the reader must be told about the PDFs of these drawings. Empty when they show every character. */
export function fontNote(drawings: Drawing[]): string {
  const texts = new Set(drawings.flatMap((drawing) => drawing.texts.map(({ text }) => text)));
  const missing = [...new Set([...texts].flatMap((text) => lacking(fontFor(text), text)))];
  if (missing.length === 0) return '';
  const characters = `${missing.slice(0, 8).join(' ')}${missing.length > 8 ? ' ...' : ''}`;
  return `PDF figures show ${characters} as boxes, since their font lacks them. SVG figures are right. Set PROTOSIFT_FONT to a .ttf or .otf file that has them.`;
}

function drawTexts(pdf: Pdf, texts: Required<Text>[]): void {
  let before: { font: Font; size: number; colour: string } | undefined;
  for (const { x, y, text, size, align, colour, angle } of texts) {
    const font = fontFor(text);
    // PDFKit takes an opened font too, which its typings leave out. Opening it for each figure would be slow.
    if (font !== before?.font || size !== before.size) pdf.font(font as unknown as Buffer, size);
    if (colour !== before?.colour) pdf.fillColor(colour);
    before = { font, size, colour };
    if (angle) pdf.save().rotate(angle, { origin: [x, y] });
    const start = align === 'left' ? x : x + TEXT_START[align] * pdf.widthOfString(text);
    pdf.text(text, start, y + TEXT_BASELINE * size, { baseline: 'alphabetic', lineBreak: false });
    if (angle) pdf.restore();
  }
}

function drawShape(pdf: Pdf, { path, fill, stroke, opacity }: Shape): void {
  // PDF allows no change of style once a path is begun.
  if (opacity !== undefined) pdf.opacity(opacity);
  if (fill) pdf.fillColor(fill);
  if (stroke) pdf.strokeColor(stroke.colour).lineWidth(stroke.width ?? 1);
  if (stroke?.dash) pdf.dash(stroke.dash[0], { space: stroke.dash[1] });
  pdf.path(path);
  if (fill && stroke) pdf.fillAndStroke();
  else if (fill) pdf.fill();
  else pdf.stroke();
}

/** One page, with its font embedded. It carries a fixed date, so the same figure gives the same bytes. */
export function pdfOf(drawing: Drawing): Promise<Buffer> {
  const { width, height } = outerSize(drawing);
  const info = { Creator: 'protosift', CreationDate: new Date(0) };
  const pdf = new PDFDocument({ size: [width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL], info, font: '' });
  pdf.scale(POINTS_PER_PIXEL).translate(drawing.margin.left, drawing.margin.top);
  for (const shape of shapesOf(drawing)) {
    drawShape(pdf.save(), shape);
    pdf.restore();
  }
  drawTexts(pdf, textsOf(drawing));
  pdf.end();
  return buffer(pdf);
}
