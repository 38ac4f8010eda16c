import { COLOURS, type Drawing, FONT_SIZE, type Marker, type Stroke } from './drawing.ts';
import { textWidth } from './text.ts';

export interface LegendEntry {
  name: string;
  marker?: Marker;
  stroke?: Stroke;
  fill?: string;
}

const ROW_HEIGHT = 17;
const KEY_WIDTH = 18;

/** Adds rows of legend under a drawing, and makes room for them. */
export function addLegend(drawing: Drawing, entries: LegendEntry[]): void {
  const { margin } = drawing;
  const left = 12 - margin.left;
  let x = left;
  for (const [index, { name, marker, stroke, fill }] of entries.entries()) {
    const width = KEY_WIDTH + 4 + textWidth(name, FONT_SIZE);
    if (index === 0 || x + width > drawing.width + margin.right - 6) {
      x = left;
      margin.bottom += ROW_HEIGHT;
    }
    const y = drawing.height + margin.bottom - 12;
    if (marker) drawing.markers?.push({ x: x + KEY_WIDTH / 2, y, ...marker, size: undefined, opacity: 1 });
    if (stroke) drawing.lines?.push({ x, y, x2: x + KEY_WIDTH, y2: y, ...stroke });
    if (fill) drawing.boxes?.push({ x, y: y - 6, x2: x + KEY_WIDTH, y2: y + 6, colour: fill });
    drawing.texts.push({ x: x + KEY_WIDTH + 4, y, text: name });
    x += width + 14;
  }
}

export function withFootnote(drawing: Drawing, text: string, colour = COLOURS.ink): Drawing {
  const { width, height, margin } = drawing;
  const right = Math.max(margin.right, textWidth(text, FONT_SIZE) + 24 - margin.left - width);
  const note = { x: 12 - margin.left, y: height + margin.bottom + 5, text, colour };
  return {
    ...drawing,
    margin: { ...margin, right, bottom: margin.bottom + ROW_HEIGHT },
    texts: [...drawing.texts, note],
  };
}
