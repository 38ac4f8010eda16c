import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

export interface Random {
  /** A whole number from 0 to `bound - 1`. */
  below(bound: number): number;
  /** A number in [0, 1). */
  uniform(): number;
  /** 31 random bits, to seed another generator. */
  seed(): number;
}

/** These numbers are part of every published result: add to them, never change one. */
const PURPOSES = {
  folds: 1,
  shuffle: 2,
  selection: 3,
  classifier: 4,
  features: 5,
  analysis: 6,
  data: 7,
  noise: 8,
} as const;
export type Purpose = keyof typeof PURPOSES;

/** Where in a study a stream is used. A part that does not apply is left out. */
export interface StreamAddress {
  seed: number;
  repeat?: number;
  fold?: number;
  innerFold?: number;
}

/** Spreads every input bit over the output (the MurmurHash3 finaliser). */
function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

export function randomStream(address: StreamAddress, purpose: Purpose): Random {
  const { seed, repeat = -1, fold = -1, innerFold = -1 } = address;
  const parts = [seed, repeat, fold, innerFold, PURPOSES[purpose]];
  const state = [1, 2, 3, 4].map((word) =>
    parts.reduce((hash, part) => scramble((hash ^ part) + 0x9e3779b9), scramble(word)),
  );
  const generator = xoroshiro128plusFromState(state);
  return {
    below: (bound) => uniformInt(generator, 0, bound - 1),
    uniform: () => uniformFloat64(generator),
    seed: () => generator.next() >>> 1,
  };
}

/** Shuffles in place. */
export function shuffle<List extends Int32Array | number[]>(list: List, random: Random): List {
  for (let last = list.length - 1; last > 0; last--) {
    const other = random.below(last + 1);
    const held = list[last];
    list[last] = list[other];
    list[other] = held;
  }
  return list;
}
