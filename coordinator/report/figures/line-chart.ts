import { COLOURS, distinctMarker, type Marker, type Point, type Pointable } from './drawing.ts';
import type { Path, Series } from './scatter.ts';
import { distinctLabels } from './text.ts';

/** Of more lines than can be told apart, only the leading ones get a colour. */
const COLOURED = { most: 10, leading: 6 };
const REFERENCE: Marker = { shape: 'triangle-up', colour: COLOURS.ink, hollow: true };
const FAINT: Marker = { shape: 'circle', colour: '#b4b4b4', size: 14 };

export interface Line {
  name: string;
  /** What the others are judged by. The first such line is dashed, and always named. */
  isReference?: boolean;
  /** `error` is half the height of the line's band. */
  points: (Point & Pointable & { error?: number })[];
}

/** The marks of lines that come from the best to the worst, and a sentence for the caption if some are grey. */
export function lineChart(lines: Line[]): { series: Series[]; paths: Path[]; note: string } {
  const reference = lines.find(({ isReference }) => isReference);
  const others = lines.filter((line) => line !== reference);
  const coloured = others.length > COLOURED.most ? others.slice(0, COLOURED.leading) : others;
  const grey = others.slice(coloured.length);
  const named = reference ? [...coloured, reference] : coloured;
  const names = distinctLabels(named.map(({ name }) => name));
  const markers = named.map((line, index) => (line === reference ? REFERENCE : distinctMarker(index)));

  const paths = named.map(({ points }, index): Path => {
    const edge = (sign: number) => points.map(({ x, y, error = 0 }) => ({ x, y: y + sign * error }));
    const stroke = { colour: markers[index].colour, width: 1.5, dash: named[index] === reference ? [4, 3] : undefined };
    return { stroke, points, band: points[0].error === undefined ? undefined : [...edge(1), ...edge(-1).reverse()] };
  });
  return {
    series: [
      ...named.map(({ points }, index) => ({ name: names[index], marker: markers[index], points })),
      { name: `${grey.length} others`, marker: FAINT, points: grey.flatMap(({ points }) => points) },
    ],
    paths: [
      ...grey.map(({ points }) => ({ stroke: { colour: FAINT.colour, width: 0.7 }, points })),
      ...paths.reverse(),
    ],
    note: grey.length > 0 ? `The best ${coloured.length} are coloured.` : '',
  };
}
