import type { LabelledPoints } from '../../numeric/points.ts';
import { randomStream } from '../../numeric/random.ts';

const COLUMNS = 4;
const CLASSES = 3;

/** Three classes that overlap, taking turns row by row. */
export function overlappingClasses(rows: number, seed = 1): LabelledPoints {
  const random = randomStream({ seed }, 'data');
  const y = Int32Array.from({ length: rows }, (_, row) => row % CLASSES);
  const x = Float64Array.from({ length: rows * COLUMNS }, (_, at) => {
    const shift = at % COLUMNS === y[Math.floor(at / COLUMNS)] ? 0.3 : 0;
    return shift + 0.35 * (random.uniform() + random.uniform());
  });
  return { rows, columns: COLUMNS, x, y, classCount: CLASSES };
}

function altered(change: (points: LabelledPoints) => Partial<LabelledPoints>): () => LabelledPoints {
  return () => {
    const points = overlappingClasses(45);
    return { ...points, ...change(points) };
  };
}

/** With a period that is a multiple of the class count, the copies of a row share its class. */
function repeating(period: number): () => LabelledPoints {
  return altered(({ x }) => ({ x: x.map((_, at) => x[at % (period * COLUMNS)]) }));
}

export const ordinaryRows = altered(() => ({}));

/** Training sets that a study can produce and that methods often trip over. Each call makes a fresh one. */
export const TRAINING_SETS: Record<string, () => LabelledPoints> = {
  'ordinary rows': ordinaryRows,
  'duplicate rows': repeating(2 * CLASSES),
  'duplicate rows with conflicting labels': repeating(CLASSES + 1),
  'constant columns': altered(({ x }) => ({ x: x.map((value, at) => (at % 2 === 0 ? value : 0)) })),
  'only constant columns': repeating(1),
  'one class': altered(({ y }) => ({ y: y.map(() => 1) })),
  'classes absent from training': altered(({ y }) => ({ y: y.map((label) => 2 * label + 1), classCount: 7 })),
  'a class of one row': altered(({ y }) => ({
    y: y.map((label, row) => (row === 7 ? CLASSES : label)),
    classCount: 4,
  })),
  'fewer rows than k': () => overlappingClasses(3),
  'two rows': () => overlappingClasses(2),
};
