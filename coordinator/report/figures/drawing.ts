// A figure as plain marks, from which both the SVG and the PDF are written.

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

/** What a mark offers on a page. */
export interface Pointable {
  /** The lines that are shown while it is pointed at. */
  tip?: string[];
  /** The id of the section that it opens. */
  link?: string;
}

/** `y` is the middle of its line. */
export interface Text extends Point {
  text: string;
  align?: 'left' | 'center' | 'right';
  size?: number;
  colour?: string;
  angle?: number;
}

/** A figure as laid out, in pixels from the top left corner of its plot. Marks may reach into the margins. */
export interface Drawing {
  width: number;
  height: number;
  margin: { left: number; top: number; right: number; bottom: number };
  /** Translucent polygons. */
  bands?: { corners: Point[]; colour: string }[];
  boxes?: (Span & Pointable & { colour: string })[];
  lines?: (Span & Stroke)[];
  markers?: (Point & Marker & Pointable)[];
  texts: Text[];
}

export interface Figure {
  kind: 'figure';
  /** Written to `figures/NAME.svg` and `.pdf`. The name is made safe as a file name. */
  name: string;
  caption: string;
  drawing: Drawing;
  files?: string[];
}

export const FONT_SIZE = 11;
export const TITLE_SIZE = 13;
/** How far a text's baseline lies below its middle, in parts of its size. */
export const TEXT_BASELINE = 0.3;

const HUES = [COLOURS.blue, COLOURS.vermilion, COLOURS.green, COLOURS.purple, COLOURS.orange, COLOURS.sky];
const SHAPES: Marker['shape'][] = ['circle', 'triangle-up', 'square', 'diamond', 'cross', 'triangle-down'];

/** Neighbours differ in both colour and shape, and the first 36 in at least one. */
export function distinctMarker(index: number): Marker {
  const round = Math.floor(index / HUES.length);
  return { colour: HUES[index % HUES.length], shape: SHAPES[(index + round) % SHAPES.length] };
}

/** An outline, in SVG's path notation, with its paint. */
export interface Shape extends Pointable {
  path: string;
  fill?: string;
  stroke?: Stroke;
  opacity?: number;
}

/** The corners of each marker in a box from -1 to 1: one x and one y after another. */
const CORNERS = {
  square: [-1, -1, 1, -1, 1, 1, -1, 1],
  diamond: [-1, 0, 0, -1, 1, 0, 0, 1],
  'triangle-up': [0, -0.87, 1, 0.87, -1, 0.87],
  'triangle-down': [0, 0.87, 1, -0.87, -1, -0.87],
  cross: [
    -1, -0.4, -0.4, -0.4, -0.4, -1, 0.4, -1, 0.4, -0.4, 1, -0.4, 1, 0.4, 0.4, 0.4, 0.4, 1, -0.4, 1, -0.4, 0.4, -1, 0.4,
  ],
};

/** Hundredths of a pixel are enough, and keep the files small. */
const numbers = (values: number[]) => values.map((value) => Math.round(value * 100) / 100).join(' ');

function markerPath({ x, y, shape, size = 50 }: Point & Marker): string {
  const radius = Math.sqrt(size) / 2;
  if (shape !== 'circle')
    return `M${numbers(CORNERS[shape].map((part, index) => (index % 2 ? y : x) + radius * part))}Z`;
  const halfTurn = (across: number) => `a${numbers([radius, radius, 0, 1, 0, across * radius, 0])}`;
  return `M${numbers([x - radius, y])}${halfTurn(2)}${halfTurn(-2)}Z`;
}

/** From the back to the front. */
export function shapesOf({ bands = [], boxes = [], lines = [], markers = [] }: Drawing): Shape[] {
  return [
    ...boxes.map(({ x, y, x2, y2, colour, tip }) => ({
      path: `M${numbers([x, y, x2, y, x2, y2, x, y2])}Z`,
      fill: colour,
      tip,
    })),
    ...bands.map(({ corners, colour }) => ({
      path: `M${numbers(corners.flatMap(({ x, y }) => [x, y]))}Z`,
      fill: colour,
      opacity: 0.15,
    })),
    ...lines.map(({ x, y, x2, y2, ...stroke }) => ({ path: `M${numbers([x, y, x2, y2])}`, stroke })),
    ...markers.map((marker) => ({
      path: markerPath(marker),
      fill: marker.hollow ? undefined : marker.colour,
      stroke: { colour: marker.colour, width: 1.2 },
      opacity: marker.opacity,
      tip: marker.tip,
      link: marker.link,
    })),
  ];
}

export function textsOf({ texts }: Drawing): Required<Text>[] {
  return texts.map((text) => ({ align: 'left', size: FONT_SIZE, colour: COLOURS.ink, angle: 0, ...text }));
}

export function outerSize({ width, height, margin }: Drawing): { width: number; height: number } {
  return {
    width: Math.ceil(margin.left + width + margin.right),
    height: Math.ceil(margin.top + height + margin.bottom),
  };
}
