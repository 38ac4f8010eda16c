import { hashBytes } from '../../shared/hash.ts';
import { isKeptRows, type Selection } from '../../shared/methods/selectors/selector.ts';
import { classSizes, type LabelledPoints } from '../../shared/numeric/points.ts';
import { methodsIn, type SelectorSpec } from '../../shared/study/manifest.ts';
import type { SelectionRecord } from '../../shared/study/records.ts';
import type { Fold } from './fold.ts';
import type { ReducedSet } from './training-set.ts';

const FINGERPRINT_DIGITS = 12;
/**
 * Kept rows take a bit each, and are always stored. Prototypes take thousands of times as much, so they are stored
 * where making them took `ms` and more, or a millisecond for every `bytesPerMs`; and never past `maxBytes`.
 */
const PROTOTYPES = { ms: 2_000, bytesPerMs: 50, maxBytes: 32_000_000 };

function fingerprintOf(selection: Selection): string {
  const content = isKeptRows(selection) ? selection : hashBytes(selection.x) + hashBytes(selection.y);
  return hashBytes(content, FINGERPRINT_DIGITS);
}

function perClass({ y, classCount }: LabelledPoints): number[] {
  return [...classSizes(y, classCount)];
}

function noiseCounts({ changed }: Fold, selection: Selection): SelectionRecord['noise'] {
  if (!changed || !isKeptRows(selection)) return undefined;
  const total = changed.reduce((rows, isChanged) => rows + isChanged, 0);
  return { changed: total, removed: selection.reduce((rows, point) => rows - changed[point], total) };
}

function isWorthStoring(spec: SelectorSpec, { selection, ms }: ReducedSet): boolean {
  if (isKeptRows(selection)) return true;
  const bytes = selection.x.byteLength;
  const isCostly = ms >= Math.min(PROTOTYPES.ms, bytes / PROTOTYPES.bytesPerMs);
  return bytes <= PROTOTYPES.maxBytes && (isCostly || methodsIn(spec).some(({ plugin }) => plugin));
}

/** Inner folds are selected here, so that their time and their failures are the selector's and not a classifier's. */
export async function selectionRecord(
  fold: Fold,
  spec: SelectorSpec,
  { hasInner, wasStored }: { hasInner: boolean; wasStored: boolean },
): Promise<Omit<SelectionRecord, 'ms' | 'host'>> {
  const { train } = fold.outer;
  const reduced = await train.reduce(spec);
  const isStored = wasStored || isWorthStoring(spec, reduced);
  const innerKept = [];
  for (const inner of hasInner ? fold.inner() : []) {
    const selection = await inner.train.select(spec);
    if (isStored) innerKept.push(inner.train.pack(selection));
  }
  return {
    kind: 'selection',
    before: train.points.rows,
    after: reduced.points.rows,
    classes: { before: perClass(train.points), after: perClass(reduced.points) },
    noise: noiseCounts(fold, reduced.selection),
    fingerprint: fingerprintOf(reduced.selection),
    ...(isStored && { kept: train.pack(reduced.selection), ...(hasInner && { innerKept }) }),
  };
}
