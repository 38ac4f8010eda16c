import type { BinnedColumn } from './bins.ts';

/** The columns of a group, and the entries that the kernel reads at a time. */
const LANES = 4;
const SLOT_BYTES = 16;
const SLOT_LINE_BYTES = LANES * SLOT_BYTES;
/** An entry has 16 bits. */
export const BLOCK_BYTES = 1 << 16;
/** The last line of slots takes the entries that only pad a row. */
const BLOCK_LINES = BLOCK_BYTES / SLOT_LINE_BYTES - 1;

/**
 * Four neighbouring columns make a group, which is searched at once and has a line of four slots for each cut. The
 * last bin of a column has no slot, so sparse rows are short. Groups make blocks, whose slots fit the processor's cache.
 */
export interface HistogramLayout {
  groupLines: Int32Array;
  /** For each block, the group after its last. */
  blockEnds: Int32Array;
  /** By block and training row: the byte offsets of the row's slots, padded to a multiple of four. */
  entries: Uint16Array;
  /** Where each of those lists begins, and where the last one ends. */
  starts: Int32Array;
}

/** `columns` come by falling number of cuts, so that a group wastes few slots. */
export function layOutHistograms(columns: readonly BinnedColumn[], rows: number): HistogramLayout {
  const groupLines = Int32Array.from(
    columns.filter((_, column) => column % LANES === 0),
    ({ cuts }) => cuts,
  );
  const blockEnds: number[] = [];
  const firstLines = new Int32Array(groupLines.length);
  for (let group = 0, line = 0; group < groupLines.length; group++) {
    firstLines[group] = line;
    line += groupLines[group];
    if (line + (groupLines[group + 1] ?? Infinity) <= BLOCK_LINES) continue;
    blockEnds.push(group + 1);
    line = 0;
  }

  const firstSlots = Int32Array.from(
    columns.keys(),
    (column) => firstLines[Math.floor(column / LANES)] * SLOT_LINE_BYTES + (column % LANES) * SLOT_BYTES,
  );
  const entries = new Uint16Array(rows * groupLines.length * LANES);
  const starts = new Int32Array(rows * blockEnds.length + 1);
  for (const [block, endGroup] of blockEnds.entries()) {
    const first = LANES * (blockEnds[block - 1] ?? 0);
    const ownStarts = starts.subarray(block * rows, (block + 1) * rows + 1);
    listEntries(columns.slice(first, LANES * endGroup), firstSlots.subarray(first), ownStarts, entries);
  }
  return { groupLines, blockEnds: Int32Array.from(blockEnds), entries: entries.subarray(0, starts.at(-1)), starts };
}

/** Lists one block's entries from `starts[0]` on, and sets the other starts. */
function listEntries(columns: BinnedColumn[], firstSlots: Int32Array, starts: Int32Array, entries: Uint16Array): void {
  let count = starts[0];
  for (let row = 0; row < starts.length - 1; row++) {
    for (let column = 0; column < columns.length; column++) {
      const { bins, cuts } = columns[column];
      entries[count] = firstSlots[column] + bins[row] * SLOT_LINE_BYTES;
      count += +(bins[row] < cuts);
    }
    for (; count % LANES !== 0; count++) entries[count] = BLOCK_LINES * SLOT_LINE_BYTES + (count % LANES) * SLOT_BYTES;
    starts[row + 1] = count;
  }
}
