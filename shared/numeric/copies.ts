import { type LabelledPoints, rowsByClass } from './points.ts';

/**
 * For each row, the first one of its class with the same bits in `values`; for most rows, the row itself.
 * Where two hashes collide a copy may be missed, so use this only to save work.
 */
export function firstCopies({ rows, y, classCount }: LabelledPoints, values: Float32Array | Float64Array): Int32Array {
  const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
  const width = words.length / rows;
  const firstOf = new Int32Array(rows);
  for (const members of rowsByClass(y, classCount)) {
    const rowOfHash = new Map<number, number>();
    for (let index = 0; index < members.length; index++) {
      const row = members[index];
      const hash = hashOf(words, row * width, width);
      const earlier = rowOfHash.get(hash);
      const isCopy = earlier !== undefined && areEqual(words, row * width, earlier * width, width);
      if (!isCopy) rowOfHash.set(hash, row);
      firstOf[row] = isCopy ? earlier : row;
    }
  }
  return firstOf;
}

/** Of 30 bits, which a Map holds without allocating. */
function hashOf(words: Int32Array, start: number, width: number): number {
  let hash = 0;
  for (let at = start; at < start + width; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ words[at], 0x9e3779b1);
  return hash >> 2;
}

function areEqual(words: Int32Array, a: number, b: number, width: number): boolean {
  for (let offset = 0; offset < width; offset++) if (words[a + offset] !== words[b + offset]) return false;
  return true;
}
