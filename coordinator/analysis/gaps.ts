import { quoted, quotedList } from '../../shared/wording.ts';

export interface LeftOut {
  kind: 'dataset' | 'selector' | 'classifier' | 'method' | 'curve';
  name: string;
  reason: string;
  /** The reason with every name, where `reason` only counts some. */
  fullReason?: string;
}

/** Indices of rows and columns that have no gap where they cross. */
export interface Coverage {
  rows: number[];
  columns: number[];
}

/**
 * A gap costs either its column or its row. Columns go, unless the rows with the most gaps would leave fewer than
 * `needed` of them: then those rows go, one by one.
 */
export function coverageOf(present: readonly boolean[][], needed: (most: number) => number): Coverage {
  const counts = present.map((row) => row.filter(Boolean).length);
  const fullestFirst = [...present.keys()].filter((row) => counts[row] > 0).sort((a, b) => counts[b] - counts[a]);
  if (fullestFirst.length === 0) return { rows: [], columns: [] };

  const rows: number[] = [];
  let columns = [...present[0].keys()];
  for (const row of fullestFirst) {
    const shared = columns.filter((column) => present[row][column]);
    if (shared.length < needed(counts[fullestFirst[0]])) continue;
    rows.push(row);
    columns = shared;
  }
  return { rows: rows.sort((a, b) => a - b), columns };
}

type Cause = string | undefined;

/** `failed for "enn"; not finished for "cnn", "ib2"` */
function explained(kind: LeftOut['kind'], name: string, causes: Cause[], others: string[]): LeftOut[] {
  const preposition = kind === 'dataset' ? 'for' : 'on';
  const reasonWith = (list: (names: string[]) => string) =>
    [...new Set(causes.filter(Boolean))]
      .sort()
      .map((cause) => `${cause} ${preposition} ${list(others.filter((_, index) => causes[index] === cause))}`)
      .join('; ');
  const [reason, fullReason] = [reasonWith(quotedList), reasonWith((names) => names.map(quoted).join(', '))];
  return reason ? [{ kind, name, reason, ...(fullReason !== reason && { fullReason }) }] : [];
}

/**
 * Ranks need every method on every dataset. This gives those that can be ranked together, by index, and why the others
 * cannot. `causes` is by method, then dataset, and says why a score is missing.
 */
export function rankable(kind: 'selector' | 'method', methods: string[], datasets: string[], causes: Cause[][]) {
  const present = causes.map((row) => row.map((cause) => cause === undefined));
  const { rows, columns } = coverageOf(present, (most) => most / 2);
  const ranked = rows.map((method) => methods[method]);
  const causesOn = (dataset: number) => rows.map((method) => causes[method][dataset]);
  const leftOut = [
    ...methods.flatMap((name, method) =>
      rows.includes(method) ? [] : explained(kind, name, causes[method], datasets),
    ),
    ...datasets.flatMap((name, dataset) => explained('dataset', name, causesOn(dataset), ranked)),
  ];
  return { methods: rows, datasets: columns, leftOut };
}
