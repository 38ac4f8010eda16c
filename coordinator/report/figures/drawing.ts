import { parse, View } from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import type { Figure } from '../document.ts';
import { pdfOf, type SceneMark } from './pdf.ts';

/** From the palette of Okabe and Ito, whose colours stay apart under colour blindness. */
export const COLOURS = {
  blue: '#0072b2',
  vermilion: '#d55e00',
  green: '#009e73',
  orange: '#e69f00',
  purple: '#cc79a7',
  sky: '#56b4e9',
  ink: '#1a1a1a',
  grey: '#767676',
  white: '#ffffff',
};

export interface Point {
  x: number;
  y: number;
}

export interface Span extends Point {
  x2: number;
  y2: number;
}

export interface Stroke {
  colour: string;
  width?: number;
  dash?: number[];
}

export interface Marker {
  shape: 'circle' | 'square' | 'diamond' | 'triangle-up' | 'triangle-down' | 'cross';
  colour: string;
  hollow?: boolean;
  /** The area of its box. */
  size?: number;
  opacity?: number;
}

export interface Text extends Point {
  text: string;
  align?: 'left' | 'center' | 'right';
  size?: number;
  colour?: string;
  angle?: number;
}

export interface Ruler {
  title: string;
  /** The values at the left and right edges, or at the bottom and top. */
  domain: [number, number];
  ticks: { value: number; text: string }[];
}

/** A figure as laid out, in pixels from the top left corner of its plot. Marks may reach into the margins. */
export interface Drawing {
  width: number;
  height: number;
  margin: { left: number; top: number; right: number; bottom: number };
  /** `tickRoom` is the width of the vertical axis without its title. */
  axes?: { x: Ruler; y: Ruler; tickRoom: number };
  boxes?: (Span & { colour: string })[];
  lines?: (Span & Stroke)[];
  markers?: (Point & Marker)[];
  texts: Text[];
}

export const FONT_SIZE = 11;
export const TITLE_SIZE = 13;

const NO_RULER: Ruler = { title: '', domain: [0, 1], ticks: [] };

/** Compiling costs far more than drawing, so all figures share this one chart and differ in data and parameters. */
function chart(): TopLevelSpec {
  const raw = (field: string) => ({ field, type: 'quantitative', scale: null }) as const;
  const named = (field: string) => ({ field, type: 'nominal', scale: null }) as const;
  const datum = (field: string) => ({ expr: `datum.${field}` });
  const at = { x: raw('x'), y: raw('y') };
  const span = { ...at, x2: { field: 'x2' }, y2: { field: 'y2' } };
  const ruled = (ruler: string, extent: string) =>
    ({
      field: 'value',
      type: 'quantitative',
      scale: { domain: { expr: `${ruler}.domain` }, nice: false, zero: false },
      axis: {
        title: { signal: `${ruler}.title` },
        values: { signal: `pluck(${ruler}.ticks, 'value')` },
        labelExpr: `${ruler}.ticks[indexof(pluck(${ruler}.ticks, 'value'), datum.value)].text`,
        domainOpacity: { expr: `${ruler}.ticks.length ? 1 : 0` },
        minExtent: { expr: extent },
        maxExtent: { expr: extent },
      },
    }) as const;
  return {
    width: 1,
    height: 1,
    autosize: 'none',
    background: COLOURS.white,
    params: Object.entries({ across: NO_RULER, up: NO_RULER, tickRoom: 0 }).map(([name, value]) => ({ name, value })),
    config: {
      aria: false,
      font: 'Helvetica, Arial, sans-serif',
      view: { stroke: null },
      mark: { invalid: null },
      axis: {
        ...{ labelFontSize: FONT_SIZE, titleFontSize: FONT_SIZE + 1, titleFontWeight: 'normal' },
        ...{ gridColor: '#ececec', labelFlush: false, labelOverlap: false, labelLimit: 0 },
      },
    },
    layer: [
      { data: { values: [] }, mark: 'point', encoding: { x: ruled('across', '20'), y: ruled('up', 'tickRoom') } },
      { data: { name: 'boxes' }, mark: 'rect', encoding: { ...span, fill: named('colour') } },
      {
        data: { name: 'lines' },
        mark: { type: 'rule', strokeWidth: datum('width'), strokeDash: datum('dash') },
        encoding: { ...span, stroke: named('colour') },
      },
      {
        data: { name: 'markers' },
        mark: { type: 'point', size: datum('size'), opacity: datum('opacity'), strokeWidth: 1.2 },
        encoding: { ...at, shape: named('shape'), fill: named('fill'), stroke: named('colour') },
      },
      {
        data: { name: 'texts' },
        mark: {
          ...{ type: 'text', baseline: 'middle', fontSize: datum('size') },
          ...{ align: datum('align'), angle: datum('angle') },
        },
        encoding: { ...at, text: { field: 'text' }, fill: named('colour') },
      },
    ],
  };
}

/** Hundredths of a pixel are enough, and keep the files small. */
function rounded<Mark extends Point & Partial<Span>>(mark: Mark): Mark {
  const round = (value = 0) => Math.round(value * 100) / 100;
  return { ...mark, x: round(mark.x), y: round(mark.y), x2: round(mark.x2), y2: round(mark.y2) };
}

/** The frames that Vega gives every group, and absent titles, paint nothing, and get in the way in an SVG editor. */
const UNPAINTED = /<path class="(back|fore)ground"[^>]*\/>|<text [^>]*(\/>|><\/text>)/g;

let view: View | undefined;

async function render(drawing: Drawing): Promise<Pick<Figure, 'svg' | 'pdf'>> {
  const { axes, boxes = [], lines = [], markers = [], texts } = drawing;
  view ??= new View(parse(compile(chart()).spec), { renderer: 'none' });
  view
    .width(Math.ceil(drawing.width))
    .height(Math.ceil(drawing.height))
    .padding(drawing.margin)
    .signal('tickRoom', axes?.tickRoom ?? 0)
    .signal('across', NO_RULER)
    .signal('up', NO_RULER);
  // Ticks that the last figure had too would otherwise keep their old labels and order.
  await view.runAsync();
  view.signal('across', axes?.x ?? NO_RULER).signal('up', axes?.y ?? NO_RULER);
  const data = {
    boxes,
    lines: lines.map((line) => ({ width: 1, ...line })),
    markers: markers.map((marker) => ({
      ...marker,
      size: marker.size ?? 50,
      fill: marker.hollow ? null : marker.colour,
    })),
    texts: texts.map((text) => ({
      align: 'left',
      size: FONT_SIZE,
      colour: COLOURS.ink,

      ...text,
    })),
  };
  for (const [set, marks] of Object.entries(data)) view.data(set, marks.map(rounded));
  const svg = await view.toSVG();
  const { root } = view.scenegraph() as unknown as { root: SceneMark };
  return { svg: svg.replace(UNPAINTED, ''), pdf: await pdfOf(root, drawing) };
}

let lastRendering: Promise<unknown> = Promise.resolve();

/** The figures take turns, since they share one view. */
export async function figureOf({ name, caption }: Pick<Figure, 'name' | 'caption'>, drawing: Drawing): Promise<Figure> {
  const rendering = lastRendering.then(() => render(drawing));
  lastRendering = Promise.allSettled([rendering]);
  return { kind: 'figure', name, caption, ...(await rendering) };
}
