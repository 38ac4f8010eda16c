import { allRows } from '../../numeric/points.ts';
import { type Division, TIED_UNITS } from '../../numeric/trees/gain.ts';
import { type RawData, treeTools } from './raw-data.ts';
import { type Features, summarise } from './summaries.ts';

/** The shape of one unpruned information-gain tree on all rows. */
export function treeFeatures(data: RawData): Features {
  const { rows, attributes } = data.table;
  const { sorted, search, divisions } = treeTools(data, allRows(rows));
  const branchLength: number[] = [];
  const levelWidth: number[] = [];
  const attributeUse = attributes.map(() => 0);
  const nodes = [{ start: 0, end: rows, depth: 0 }];
  for (const { start, end, depth } of nodes) {
    let best: Division | undefined;
    if (!search.enter(start, end).includes(end - start)) {
      for (const division of divisions()) {
        if (division && (!best || division.gain > best.gain + TIED_UNITS)) best = division;
      }
    }
    if (!best) {
      branchLength.push(depth);
      continue;
    }
    const { column, bounds } = best;
    attributeUse[column]++;
    levelWidth[depth] = (levelWidth[depth] ?? 0) + bounds.length - 1;
    sorted.divide(column, bounds);
    for (let at = 1; at < bounds.length; at++) nodes.push({ start: bounds[at - 1], end: bounds[at], depth: depth + 1 });
  }
  return {
    nodes: nodes.length - branchLength.length,
    leaves: branchLength.length,
    ...summarise({ branchLength, levelWidth, attributeUse }),
  };
}
