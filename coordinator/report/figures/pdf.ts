import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import drawSvg from 'svg-to-pdfkit';
import { InputError, messageOf } from '../../../shared/errors.ts';
import { ANY_FONT, NOT_IN_HELVETICA } from './text.ts';

const POINTS_PER_PIXEL = 0.75;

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

/** A one-page PDF of the figure's size. It carries a fixed date, so the same figure gives the same bytes. */
export function pdfOf(svg: string): Promise<Buffer> {
  const [width, height] = ['width', 'height'].map(
    (side) => Number(svg.match(` ${side}="([\\d.]+)"`)?.[1]) * POINTS_PER_PIXEL,
  );
  const document = new PDFDocument({
    size: [width, height],
    info: { Creator: 'protosift', CreationDate: new Date(0) },
  });
  const font = svg.search(NOT_IN_HELVETICA) >= 0 ? userFont() : undefined;
  try {
    if (font) document.font(font);
  } catch (error) {
    throw new InputError(`PROTOSIFT_FONT must name a .ttf or .otf file: ${messageOf(error)}`, { file: font ?? '' });
  }
  drawSvg(document, font ? svg : svg.replace(NOT_IN_HELVETICA, '?'), 0, 0, {
    fontCallback: (family) => (font && family === ANY_FONT ? font : 'Helvetica'),
  });
  document.end();
  return buffer(document);
}
