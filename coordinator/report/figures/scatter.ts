import type { Figure } from '../document.ts';
import {
  COLOURS,
  type Drawing,
  FONT_SIZE,
  figureOf,
  type Marker,
  type Point,
  type Stroke,
  TITLE_SIZE,
} from './drawing.ts';
import { placeLabels } from './label-placement.ts';
import { addLegend, type LegendEntry } from './legend.ts';
import { type Axis, fitAxis } from './scale.ts';
import { labelOf, textWidth } from './text.ts';

/** More labels than this cannot be read; those of the first series are shown. */
export const MAX_LABELS = 40;

export interface Series {
  /** With a name, it gets a line in the legend. */
  name?: string;
  marker: Marker;
  /** A point may override the marker. */
  points: (Point & Partial<Marker> & { label?: string })[];
}

export interface Path {
  name?: string;
  stroke: Stroke;
  /** They do not widen the axes: a point outside, or at infinity, is moved to the edge. */
  points: Point[];
}

/** Users' names in the titles and the legend must have been through `labelOf`. At least one series has points. */
export interface Scatter extends Pick<Figure, 'name' | 'caption'> {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  paths?: Path[];
  /** Further entries of the legend. */
  legend?: LegendEntry[];
}

export function scatterFigure(scatter: Scatter): Promise<Figure> {
  const series = scatter.series.filter(({ points }) => points.length > 0);
  const paths = (scatter.paths ?? []).filter(({ points }) => points.length > 1);
  // The first series is drawn last, on top.
  const all = series.toReversed().flatMap(({ points, marker }) => points.map((point) => ({ ...marker, ...point })));
  const isCrowded = all.filter(({ label }) => label).length > 12;
  const [width, height] = isCrowded ? [640, 460] : [480, 320];
  const across = fitAxis(
    scatter.x,
    all.map(({ x }) => x),
  );
  const up = fitAxis(
    scatter.y,
    all.map(({ y }) => y),
  );
  const within = (share: number) => Math.max(0, Math.min(1, share));
  const toPixels = ({ x, y }: Point) => ({
    x: width * within(across.shareOf(x)),
    y: height * (1 - within(up.shareOf(y))),
  });

  const markers = all.map((point) => ({ ...point, ...toPixels(point) }));
  const lines = paths.flatMap(({ points, stroke }) => {
    const corners = points.map(toPixels);
    return corners.slice(1).map(({ x, y }, place) => ({ ...corners[place], x2: x, y2: y, ...stroke }));
  });
  const tickRoom = Math.ceil(Math.max(20, ...up.ruler.ticks.map(({ text }) => textWidth(text, FONT_SIZE)))) + 10;
  const margin = { left: tickRoom + 26, top: 32, right: 20, bottom: 46 };
  const texts: Drawing['texts'] = [{ x: 0, y: -18, text: scatter.title, size: TITLE_SIZE }];
  margin.right = Math.max(margin.right, Math.ceil(textWidth(scatter.title, TITLE_SIZE)) + 8 - width);

  const labels = markers
    .filter(({ label }) => label)
    .slice(-MAX_LABELS)
    .map((point) => {
      const text = labelOf(point.label ?? '');
      return { point, text, width: textWidth(text, FONT_SIZE) + 3, height: FONT_SIZE + 1 };
    });
  const frame = { x: 2, y: -6, x2: width + margin.right - 2, y2: height - 1 };
  for (const [place, { box, leader }] of placeLabels(labels, frame, markers, lines).entries()) {
    texts.push({ x: box.x + 1.5, y: (box.y + box.y2) / 2, text: labels[place].text });
    if (leader) lines.push({ ...leader, colour: COLOURS.grey, width: 0.6 });
  }

  const drawing = { width, height, margin, axes: { x: across.ruler, y: up.ruler, tickRoom }, lines, markers, texts };
  const named = [...series, ...paths].flatMap(({ name, ...key }) => (name ? [{ name, ...key }] : []));
  addLegend(drawing, [...named, ...(scatter.legend ?? [])]);
  return figureOf(scatter, drawing);
}
