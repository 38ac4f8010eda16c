import { allRows, type LabelledPoints } from '../points.ts';
import { NO_ROW, RowIndex } from './row-index.ts';
import { rowsOf } from './row-sets.ts';

/** Some rows, with each row's nearest member other than itself, and the errors that 1-NN so makes. */
export interface ScoredSubset {
  isKept: Uint8Array;
  size: number;
  errors: number;
  nearest: Int32Array;
  distances: Float64Array;
}

/** For each row, its nearest member of any of the subsets. */
function nearestInAny([first, ...others]: ScoredSubset[]): Pick<ScoredSubset, 'nearest' | 'distances'> {
  const [nearest, distances] = [first.nearest.slice(), first.distances.slice()];
  for (const other of others) {
    for (let row = 0; row < nearest.length; row++) {
      if (other.nearest[row] === NO_ROW || other.distances[row] > distances[row]) continue;
      if (other.distances[row] < distances[row] || other.nearest[row] < nearest[row]) nearest[row] = other.nearest[row];
      distances[row] = other.distances[row];
    }
  }
  return { nearest, distances };
}

/** Few rows need a search if nearly all members come from `sources`: a row's nearest in those stands if it is kept. */
export function scoreSubset(train: LabelledPoints, isKept: Uint8Array, sources: ScoredSubset[] = []): ScoredSubset {
  const twin = sources.find((source) => Buffer.compare(source.isKept, isKept) === 0);
  if (twin) return twin;
  const { rows, y } = train;
  const members = rowsOf(isKept);
  const { nearest, distances } =
    sources.length > 0
      ? nearestInAny(sources)
      : { nearest: new Int32Array(rows).fill(NO_ROW), distances: new Float64Array(rows) };
  using index = new RowIndex(train, members);
  const everyRow = allRows(rows);
  for (const member of members) {
    if (sources.length === 0 || sources.some((source) => source.isKept[member])) continue;
    const toMember = index.measure(member, everyRow);
    for (let row = 0; row < rows; row++) {
      if (toMember[row] > distances[row] || row === member) continue;
      if (toMember[row] < distances[row] || member < nearest[row]) nearest[row] = member;
      distances[row] = toMember[row];
    }
  }
  let errors = 0;
  for (let row = 0; row < rows; row++) {
    if (nearest[row] === NO_ROW || !isKept[nearest[row]]) {
      // A source's nearest that is kept bounds the search.
      let limit = Infinity;
      for (const source of sources) if (isKept[source.nearest[row]]) limit = Math.min(limit, source.distances[row]);
      const isFound = index.nearest(row, 1, row, limit) > 0;
      nearest[row] = isFound ? index.found[0] : NO_ROW;
      distances[row] = isFound ? index.distances[0] : Infinity;
    }
    errors += Number(nearest[row] === NO_ROW || y[nearest[row]] !== y[row]);
  }
  return { isKept, size: members.length, errors, nearest, distances };
}
