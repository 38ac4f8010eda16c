import { type Attribute, MISSING_SYMBOL, type Table } from '../../../shared/data/table.ts';
import { InputError, unknownName } from '../../../shared/errors.ts';
import { type Random, randomStream, shuffle } from '../../../shared/numeric/random.ts';
import { counted } from '../../../shared/wording.ts';
import { COLOURS, distinctMarker, type Marker } from './drawing.ts';
import { checkFigureFile, figureFile } from './figure-file.ts';
import type { Axis } from './scale.ts';
import { type Series, scatterFigure } from './scatter.ts';
import { distinctLabels, labelOf } from './text.ts';

/** What a selector gave: kept row numbers, or prototypes in the table's units. */
export interface Reduced {
  rows?: ArrayLike<number>;
  prototypes?: { values: (number | string | null)[]; label: string }[];
}

export interface SelectionPlot {
  /** Its ending chooses SVG or PDF. */
  file: string;
  /** Two attributes, by name. The default is the first two. */
  columns?: string[];
}

const MAX_POINTS = 10_000;
const MAX_CLASSES_NAMED = 36;

/** The indices of the two attributes to draw. Call it before selecting too, so that a mistake costs no time. */
export function checkSelectionPlot({ attributes }: Table, { file, columns }: SelectionPlot): number[] {
  checkFigureFile(file);
  if (!columns) return attributes.length > 1 ? [0, 1] : [0, 0];
  if (columns.length !== 2) throw new InputError(`a figure takes two columns, not ${columns.length}`);
  const names = attributes.map(({ name }) => name);
  return columns.map((name) => {
    if (!names.includes(name)) throw new InputError(unknownName('attribute', name, names));
    return names.indexOf(name);
  });
}

/** Where values lie along an axis; NaN where missing. Rows of one category are spread a little, to be told apart. */
function coordinateOf(attribute: Attribute, index: number, random: Random) {
  const title = labelOf(attribute.name);
  const isNominal = attribute.kind === 'nominal';
  const axis: Axis = isNominal ? { title, categories: attribute.symbols } : { title };
  const spread = (symbol: number) => (symbol === MISSING_SYMBOL ? NaN : symbol + 0.6 * (random.uniform() - 0.5));
  return {
    axis,
    ofRow: (row: number) => (isNominal ? spread(attribute.values[row]) : attribute.values[row]),
    ofPrototype: (values: (number | string | null)[]) =>
      isNominal ? spread(attribute.symbols.indexOf(values[index] as string)) : (values[index] as number),
  };
}

/** Draws a dataset's rows faintly, and what a selector made of them in full colour. `notes` are for the user. */
export async function selectionFigure(
  table: Table,
  { rows = [], prototypes }: Reduced,
  selectorName: string,
  plot: SelectionPlot,
): Promise<{ content: string | Buffer; notes: string[] }> {
  const random = randomStream({ seed: 0 }, 'analysis');
  const [across, up] = checkSelectionPlot(table, plot).map((index) =>
    coordinateOf(table.attributes[index], index, random),
  );
  const kept = new Set(Array.from(rows));
  const all = [
    ...Array.from(table.labels, (label, row) => ({
      x: across.ofRow(row),
      y: up.ofRow(row),
      label,
      isKept: kept.has(row),
    })),
    ...(prototypes ?? []).map(({ values, label }) => ({
      x: across.ofPrototype(values),
      y: up.ofPrototype(values),
      label: table.classes.indexOf(label),
      isKept: true,
    })),
  ];
  const located = all.filter(({ x, y }) => Number.isFinite(x) && Number.isFinite(y));
  if (located.length === 0) throw new InputError('no row has a value in both columns of the figure; choose others');
  // Shuffled, so that no class covers the others just because it comes later.
  const drawn = shuffle([...located.keys()], random)
    .slice(0, MAX_POINTS)
    .map((index) => located[index]);

  const size = drawn.length > 500 ? 14 : 36;
  const points = drawn
    .sort((a, b) => Number(a.isKept) - Number(b.isKept))
    .map(({ x, y, label, isKept }) => ({
      x,
      y,
      ...distinctMarker(label),
      size,
      hollow: !isKept,
      opacity: isKept ? 1 : 0.35,
    }));
  const grey: Marker = { shape: 'circle', colour: COLOURS.grey };
  const named = table.classes.length <= MAX_CLASSES_NAMED ? table.classes : [];
  const after = prototypes ? counted(prototypes.length, 'prototype') : kept.size;
  const series: Series[] = [{ marker: grey, points }];
  const { drawing } = scatterFigure({
    name: 'selection',
    caption: '',
    title: `${labelOf(selectorName)} ${prototypes ? 'made' : 'kept'} ${after} ${prototypes ? 'from' : 'of'} ${counted(table.rows, 'row')}`,
    x: across.axis,
    y: up.axis,
    series,
    legend: [
      ...distinctLabels(named).map((name, label) => ({ name, marker: distinctMarker(label) })),
      { name: prototypes ? 'filled: prototype' : 'filled: kept', marker: grey },
      { name: prototypes ? 'hollow: row' : 'hollow: removed', marker: { ...grey, hollow: true } },
    ],
  });

  const { content, notes: fontNotes } = await figureFile(drawing, plot.file);
  const notes = [
    located.length < all.length &&
      `the figure leaves out ${counted(all.length - located.length, 'row')} with a missing value`,
    drawn.length < located.length && `the figure shows a random sample of ${counted(drawn.length, 'point')}`,
    ...fontNotes,
  ];
  return {
    content,
    notes: notes.filter((note): note is string => Boolean(note)),
  };
}
