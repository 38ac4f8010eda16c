import { type LabelledPoints, type Points, rowsByClass } from '../points.ts';

/** Centres laid out in groups of equal size. A group holds close centres of one class, and may have empty slots. */
export interface Grouping {
  groups: number;
  groupSize: number;
  slotOf: Int32Array;
  centreAt: Int32Array;
  /** Class c has the groups from `firstGroup[c]` up to `firstGroup[c + 1]`. */
  firstGroup: Int32Array;
}

function widestColumn({ x, columns }: Points, members: Int32Array): number {
  let widest = 0;
  let mostSpread = 0;
  for (let column = 0; column < columns; column++) {
    let sum = 0;
    let squares = 0;
    for (let index = 0; index < members.length; index++) {
      const value = x[members[index] * columns + column];
      sum += value;
      squares += value * value;
    }
    const spread = squares - (sum * sum) / members.length;
    if (spread > mostSpread) [widest, mostSpread] = [column, spread];
  }
  return widest;
}

/** Halves the members again and again, as a k-d tree does, until each run of `groupSize` is close together. */
function sortIntoGroups(centres: Points, members: Int32Array, groupSize: number): void {
  if (members.length <= groupSize) return;
  const { x, columns } = centres;
  const column = widestColumn(centres, members);
  members.sort((a, b) => x[a * columns + column] - x[b * columns + column]);
  const half = Math.ceil(members.length / groupSize / 2) * groupSize;
  sortIntoGroups(centres, members.subarray(0, half), groupSize);
  sortIntoGroups(centres, members.subarray(half), groupSize);
}

export function groupCentres(centres: LabelledPoints, groupSize: number): Grouping {
  const slotOf = new Int32Array(centres.rows);
  const firstGroup = new Int32Array(centres.classCount + 1);
  rowsByClass(centres.y, centres.classCount).forEach((members, label) => {
    sortIntoGroups(centres, members, groupSize);
    members.forEach((centre, index) => {
      slotOf[centre] = firstGroup[label] * groupSize + index;
    });
    firstGroup[label + 1] = firstGroup[label] + Math.ceil(members.length / groupSize);
  });
  const groups = firstGroup[centres.classCount];
  const centreAt = new Int32Array(groups * groupSize);
  slotOf.forEach((slot, centre) => {
    centreAt[slot] = centre;
  });
  return { groups, groupSize, slotOf, centreAt, firstGroup };
}
