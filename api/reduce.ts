import { decodePoints, type Prototype } from '../coordinator/datasets/decoding.ts';
import type { Table } from '../shared/data/table.ts';
import { encodeWhole } from '../shared/data/whole-dataset.ts';
import type { Params } from '../shared/methods/parameters.ts';
import { isKeptRows, runSelector, type Selector } from '../shared/methods/selectors/selector.ts';
import { classSizes } from '../shared/numeric/points.ts';
import { randomStream } from '../shared/numeric/random.ts';

export interface ReduceOptions {
  seed?: number;
  /** False takes numbers as they are, instead of scaled to [0, 1]. */
  scale?: boolean;
  /** False hands the selector the rows in the table's order. */
  shuffle?: boolean;
  progress?: (fraction: number) => void;
}

export interface ClassReduction {
  label: string;
  before: number;
  after: number;
}

export interface Reduction {
  /** Kept row numbers of the table, ascending. Undefined if the selector constructs prototypes. */
  rows?: Int32Array;
  /** Constructed prototypes, in the table's units. */
  prototypes?: Prototype[];
  compression: number;
  classes: ClassReduction[];
}

/** Runs a selector on all rows of a table. `params` are complete and checked. */
export async function reduceTable(
  table: Table,
  selector: Selector,
  params: Params,
  options: ReduceOptions = {},
): Promise<Reduction> {
  const { seed = 1, scale = true, shuffle = true, progress } = options;
  const { points, order, encoding } = encodeWhole(table, seed, { scale: scale ? 'range' : 'none', shuffled: shuffle });
  const selection = await runSelector(selector, points, params, {
    random: randomStream({ seed }, 'selection'),
    progress,
  });

  const labels = isKeptRows(selection) ? selection.map((point) => points.y[point]) : selection.y;
  const [before, after] = [table.labels, labels].map((y) => classSizes(y, table.classes.length));
  return {
    ...(isKeptRows(selection)
      ? { rows: selection.map((point) => order[point]).sort() }
      : { prototypes: decodePoints(table, encoding, selection) }),
    compression: 1 - labels.length / table.rows,
    classes: table.classes.map((label, place) => ({ label, before: before[place], after: after[place] })),
  };
}
