import {
  allRows,
  classSizes,
  joinPoints,
  type LabelledPoints,
  presentClasses,
  takeRows,
} from '../../numeric/points.ts';
import { isKeptRows, type Selection } from './selector.ts';

/** The rarest class that occurs; the lowest wins a tie. */
export function minorityClass({ y, classCount }: LabelledPoints): number {
  const sizes = classSizes(y, classCount);
  return presentClasses(y, classCount).sort((a, b) => sizes[a] - sizes[b])[0];
}

/** Puts back every row of these classes, on top of any budget. They take the place of those classes' prototypes. */
export function withClassesWhole(train: LabelledPoints, selection: Selection, classes: readonly number[]): Selection {
  const isProtected = new Set(classes);
  if (isKeptRows(selection)) {
    const isKept = new Uint8Array(train.rows);
    for (const row of selection) isKept[row] = 1;
    return allRows(train.rows).filter((row) => isKept[row] || isProtected.has(train.y[row]));
  }
  const rowsOf = (points: LabelledPoints, wanted: boolean): LabelledPoints => {
    const rows = allRows(points.rows).filter((row) => isProtected.has(points.y[row]) === wanted);
    return takeRows(points, rows);
  };
  return joinPoints([rowsOf(selection, false), rowsOf(train, true)]);
}
