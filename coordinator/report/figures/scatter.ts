import {
  COLOURS,
  type Drawing,
  type Figure,
  FONT_SIZE,
  type Marker,
  type Point,
  type Pointable,
  type Stroke,
  TITLE_SIZE,
} from './drawing.ts';
import { placeLabels } from './label-placement.ts';
import { addLegend, type LegendEntry } from './legend.ts';
import { type Axis, fitAxis, type Scale } from './scale.ts';
import { distinctLabels, textWidth } from './text.ts';

/** More labels than this cannot be read; those of the first series are shown. */
export const MAX_LABELS = 40;

export interface Series {
  /** With a name, it gets a line in the legend. */
  name?: string;
  marker: Marker;
  /** A point may override the marker. Its `tip`, which is by default its label, is followed by its coordinates. */
  points: (Point & Partial<Marker> & Pointable & { label?: string })[];
}

export interface Path {
  name?: string;
  stroke: Stroke;
  /** They do not widen the axes: a point outside, or at infinity, is moved to the edge. */
  points: Point[];
  /** The corners of an area around it. */
  band?: Point[];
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

/** A plot that holds only its grid, axes and titles. */
function emptyPlot(title: string, across: Scale, up: Scale, width: number, height: number) {
  const tickRoom = Math.ceil(Math.max(20, ...up.ticks.map(({ text }) => textWidth(text, FONT_SIZE)))) + 10;
  const right = Math.max(20, Math.ceil(textWidth(title, TITLE_SIZE)) + 8 - width);
  const [xs, ys] = [across.ticks.map(({ share }) => share * width), up.ticks.map(({ share }) => (1 - share) * height)];
  const line = (colour: string) => (x: number, y: number, x2: number, y2: number) => ({ x, y, x2, y2, colour });
  const [grid, axis] = [line('#ececec'), line(COLOURS.grey)];
  const lines: Required<Drawing>['lines'] = [
    ...xs.flatMap((x) => [grid(x, 0, x, height), axis(x, height, x, height + 5)]),
    ...ys.flatMap((y) => [grid(0, y, width, y), axis(-5, y, 0, y)]),
    axis(0, 0, 0, height),
    axis(0, height, width, height),
  ];
  const axisTitle = { align: 'center', size: FONT_SIZE + 1 } as const;
  const texts: Drawing['texts'] = [
    { x: 0, y: -18, text: title, size: TITLE_SIZE },
    { x: width / 2, y: height + 31, text: across.title, ...axisTitle },
    { x: -tickRoom - 10, y: height / 2, text: up.title, angle: -90, ...axisTitle },
    ...across.ticks.map(({ text }, index) => ({ x: xs[index], y: height + 13, text, align: 'center' as const })),
    ...up.ticks.map(({ text }, index) => ({ x: -7, y: ys[index], text, align: 'right' as const })),
  ];
  return { width, height, margin: { left: tickRoom + 26, top: 32, right, bottom: 46 }, lines, texts };
}

export function scatterFigure(scatter: Scatter): Figure {
  const series = scatter.series.filter(({ points }) => points.length > 0);
  const paths = (scatter.paths ?? []).filter(({ points }) => points.length > 1);
  // The first series is drawn last, on top.
  const all = series.toReversed().flatMap(({ points, marker }) => points.map((point) => ({ ...marker, ...point })));
  const isCrowded = series.length > 6 || all.filter(({ label }) => label).length > 12;
  const [width, height] = isCrowded ? [640, 460] : [400, 300];
  const across = fitAxis(
    scatter.x,
    all.map(({ x }) => x),
  );
  const up = fitAxis(
    scatter.y,
    [...all, ...paths.flatMap(({ band = [] }) => band)].map(({ y }) => y),
  );
  const within = (share: number) => Math.max(0, Math.min(1, share));
  const toPixels = ({ x, y }: Point) => ({
    x: width * within(across.shareOf(x)),
    y: height * (1 - within(up.shareOf(y))),
  });

  const reading = ({ title }: Axis, value: number) => `${title}: ${Number(value.toPrecision(4))}`;
  const markers = all.map((point) => {
    const heading = point.tip ?? (point.label ? [point.label] : undefined);
    const tip = heading && [...heading, reading(scatter.x, point.x), reading(scatter.y, point.y)];
    return { ...point, ...toPixels(point), tip };
  });
  const lines = paths.flatMap(({ points, stroke }) => {
    const corners = points.map(toPixels);
    return corners.slice(1).map(({ x, y }, index) => ({ ...corners[index], x2: x, y2: y, ...stroke }));
  });
  const bands = paths.flatMap(({ band, stroke }) =>
    band ? [{ corners: band.map(toPixels), colour: stroke.colour }] : [],
  );
  const plot = emptyPlot(scatter.title, across, up, width, height);
  const { margin, texts } = plot;

  const labelled = markers.filter(({ label }) => label).slice(-MAX_LABELS);
  const labels = distinctLabels(labelled.map(({ label = '' }) => label)).map((text, index) => ({
    point: labelled[index],
    text,
    width: textWidth(text, FONT_SIZE) + 3,
    height: FONT_SIZE + 1,
  }));
  const frame = { x: 2, y: -6, x2: width + margin.right - 2, y2: height - 1 };
  for (const [index, { box, leader }] of placeLabels(labels, frame, markers, lines).entries()) {
    // It holds on to the end that is nearer to its point, should the reader's font be narrower.
    const { text, point } = labels[index];
    const anchor = box.x2 < point.x ? { x: box.x2 - 1.5, align: 'right' as const } : { x: box.x + 1.5 };
    texts.push({ ...anchor, y: (box.y + box.y2) / 2, text });
    if (leader) lines.push({ ...leader, colour: COLOURS.grey, width: 0.6 });
  }

  const drawing = { ...plot, bands, lines: [...plot.lines, ...lines], markers };
  const named = [...series, ...paths].flatMap(({ name, ...key }) => (name ? [{ name, ...key }] : []));
  addLegend(drawing, [...named, ...(scatter.legend ?? [])]);
  return { kind: 'figure', name: scatter.name, caption: scatter.caption, drawing };
}
