import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import * as vega from 'vega';
import { InputError, messageOf } from '../../../shared/errors.ts';
import type { Drawing } from './drawing.ts';
import { NOT_IN_HELVETICA } from './text.ts';

/** The part of Vega's scenegraph that the chart uses. */
export interface SceneMark {
  marktype: string;
  items: SceneItem[];
}

interface SceneItem extends Partial<Record<'x' | 'y' | 'x2' | 'y2' | 'strokeWidth' | 'opacity' | 'angle', number>> {
  width: number;
  height: number;
  fill?: string;
  stroke?: string;
  strokeDash?: number[];
  strokeOpacity?: number;
  shape: string;
  size: number;
  text?: string;
  fontSize: number;
  align: 'left' | 'center' | 'right';
  baseline: 'top' | 'middle' | 'bottom';
  items?: SceneMark[];
}

type Pdf = PDFKit.PDFDocument;

/** Vega's typings leave it out. A symbol draws on anything that has a canvas's path methods. */
const { pathSymbols } = vega as unknown as { pathSymbols(shape: string): { draw(pen: Pdf, size: number): void } };

const POINTS_PER_PIXEL = 0.75;
/** Where Vega puts a text's start and baseline, in parts of its width and size. */
const TEXT_SHIFT = { left: 0, center: -0.5, right: -1, top: 0.79, middle: 0.3, bottom: -0.21 };

/** A TrueType or OpenType file, for the labels that Helvetica cannot show. */
const userFont = () => process.env.PROTOSIFT_FONT || undefined;

/** What the reader must be told about the PDFs of these figures. Empty when they show every character. */
export function fontNote(svgs: string[]): string {
  const missing = [...new Set(svgs.flatMap((svg) => svg.match(NOT_IN_HELVETICA) ?? []))];
  if (missing.length === 0) return '';
  const characters = `${missing.slice(0, 8).join(' ')}${missing.length > 8 ? ' ...' : ''}`;
  return userFont()
    ? `PDF figures take ${characters} from ${userFont()}; any that this font lacks show as boxes.`
    : `PDF figures show ${characters} as "?", since their built-in font lacks them. SVG figures are right. Set PROTOSIFT_FONT to a .ttf or .otf file that has them.`;
}

function drawText(pdf: Pdf, { text = '', fontSize, align, baseline, angle, fill }: SceneItem): void {
  const font = text.search(NOT_IN_HELVETICA) >= 0 ? userFont() : undefined;
  try {
    pdf.font(font ?? 'Helvetica', fontSize);
  } catch (error) {
    throw new InputError(`PROTOSIFT_FONT must name a .ttf or .otf file: ${messageOf(error)}`, { file: font ?? '' });
  }
  const shown = font ? text : text.replace(NOT_IN_HELVETICA, '?');
  const [x, y] = [TEXT_SHIFT[align] * pdf.widthOfString(shown), TEXT_SHIFT[baseline] * fontSize];
  if (angle) pdf.rotate(angle);
  pdf.fillColor(fill ?? 'black').text(shown, x, y, { baseline: 'alphabetic', lineBreak: false });
}

function drawShape(pdf: Pdf, marktype: string, item: SceneItem): void {
  const { x = 0, y = 0, x2 = x, y2 = y, fill, stroke, strokeWidth = 1, strokeDash } = item;
  // PDF allows no change of style once a path is begun.
  if (fill) pdf.fillColor(fill);
  if (stroke) pdf.strokeColor(stroke).lineWidth(strokeWidth);
  if (strokeDash) pdf.dash(strokeDash[0], { space: strokeDash[1] });
  if (marktype === 'rule') pdf.moveTo(0, 0).lineTo(x2 - x, y2 - y);
  else if (marktype === 'rect') pdf.rect(0, 0, item.width, item.height);
  else pathSymbols(item.shape).draw(pdf, item.size);
  if (fill && stroke) pdf.fillAndStroke();
  else if (fill) pdf.fill();
  else pdf.stroke();
}

function drawMark(pdf: Pdf, { marktype, items }: SceneMark): void {
  for (const item of items) {
    const { x = 0, y = 0, opacity = 1 } = item;
    if (item.strokeOpacity === 0 || (marktype === 'text' && !item.text)) continue;
    pdf.save().translate(x, y);
    if (opacity < 1) pdf.opacity(opacity);
    if (marktype === 'group') for (const mark of item.items ?? []) drawMark(pdf, mark);
    else if (marktype === 'text') drawText(pdf, item);
    else drawShape(pdf, marktype, item);
    pdf.restore();
  }
}

/**
 * A one-page PDF of what Vega laid out; going by way of the SVG text takes several times as long.
 * It carries a fixed date, so the same figure gives the same bytes.
 */
export function pdfOf(scene: SceneMark, { width, height, margin }: Drawing): Promise<Buffer> {
  const size = [margin.left + width + margin.right, margin.top + height + margin.bottom];
  const info = { Creator: 'protosift', CreationDate: new Date(0) };
  const pdf = new PDFDocument({ size: size.map((pixels) => pixels * POINTS_PER_PIXEL), info });
  drawMark(pdf.scale(POINTS_PER_PIXEL).translate(margin.left, margin.top), scene);
  pdf.end();
  return buffer(pdf);
}
