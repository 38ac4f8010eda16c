// The exact best cut of a node, by branch and bound. A cut scores minus the summed entropy of its two sides:
//
//   sum over classes of term(left weight, class weight) - term(left weight, node weight),
//   where term(part, whole) = part log part + (whole - part) log (whole - part).
//
// A column's ranks are pooled into bins and the cuts between bins are scored. Only a bin whose upper bound reaches the
// best score is opened. Scores are integers, so the winner does not depend on the route by which it was found.
import {
  appendMarked,
  endList,
  highOf,
  INDEX_BITS,
  keepBetween,
  lowOf,
  SHORT_LIST,
  sortIndices,
  spanOf,
} from './rank-lists';

const MOST_BINS = 64;
/** Tables have a line per class of the node. A row's tag is its class's line offset plus its weight. */
export const LINE_BYTES = MOST_BINS * 4;
export const WEIGHT_MASK = LINE_BYTES - 1;
const SORTED_ROWS = 48;
export const NO_SCORE: i64 = i64.MIN_VALUE;

const SORTED = memory.data(SHORT_LIST * 4, 16);
const EDGE_SCORES = memory.data(MOST_BINS * 8, 16);
const SLOPES = memory.data(MOST_BINS * 8, 16);
const BOUNDS = memory.data(MOST_BINS * 8, 16);

/** A class of the node, at the start of its line. */
@unmanaged
export class NodeClass {
  weight: i32;
  label: i32;
  left: i32;
  term: i64;
}

/** The rows of a node whose ranks in one column lie in some range. */
@unmanaged
export class Stretch {
  /** The column's index among those drawn. */
  draw: i32;
  count: i32;
  ranks: usize;
  tags: usize;
  /** A table column with each class's weight up to the end of the stretch. */
  upToEnd: usize;
  /** Bin b ends at rank `low + (b << shift)`. The lowest rank, most of a sparse column, thus has a bin to itself. */
  low: i32;
  shift: i32;
  bins: i32;
  /** By class and bin: the weight up to the bin's end. A last line holds the sums. */
  lefts: usize;
  /** By class and bin: `term` of that weight. */
  terms: usize;
}

let xLogX: usize = 0;
let nodeClasses: usize = 0;
/** All zero between uses. */
let histogram: usize = 0;
let classBytes: usize = 0;
let nodeWeight = 0;

export let bestScore: i64 = NO_SCORE;
export let bestDraw = 0;
/** Ranks up to this one go left. */
export let bestCut = 0;

export function setUpSearch(xLogXAt: usize, nodeClassesAt: usize, histogramAt: usize): void {
  xLogX = xLogXAt;
  nodeClasses = nodeClassesAt;
  histogram = histogramAt;
}

export function startSearch(classCount: i32, weight: i32): void {
  classBytes = classCount * LINE_BYTES;
  nodeWeight = weight;
  bestScore = NO_SCORE;
}

function term(table: usize, part: i32, whole: i32): i64 {
  return load<i64>(table + (part << 3)) + load<i64>(table + ((whole - part) << 3));
}

function greater(a: i64, b: i64): i64 {
  return select<i64>(a, b, a > b);
}

/** Ties go to the column drawn first, then to the lowest cut. */
function offer(score: i64, draw: i32, cut: i32): void {
  if (score < bestScore) return;
  if (score === bestScore && (draw > bestDraw || (draw === bestDraw && cut > bestCut))) return;
  bestScore = score;
  bestDraw = draw;
  bestCut = cut;
}

/** A score and its index in one number, whose maximum needs no branch and prefers the first index. */
function withIndex(score: i64, index: i32): i64 {
  return (score << INDEX_BITS) - index;
}

function indexOf(indexedScore: i64): i32 {
  return -(<i32>indexedScore) & (SHORT_LIST - 1);
}

function scoreOf(indexedScore: i64): i64 {
  return (indexedScore + (SHORT_LIST - 1)) >> INDEX_BITS;
}

/** Scores every cut of a short stretch, moving one row at a time to the right. */
function scanRows(stretch: Stretch): void {
  const table = xLogX;
  const classes = nodeClasses;
  const weight = nodeWeight;
  const tags = stretch.tags;
  sortIndices(stretch.ranks, stretch.count, SORTED);

  let left = 0;
  let classTerms: i64 = 0;
  for (let line: usize = 0; line < classBytes; line += LINE_BYTES) {
    const nodeClass = changetype<NodeClass>(classes + line);
    const classLeft = load<i32>(stretch.upToEnd + line);
    const classTerm = term(table, classLeft, nodeClass.weight);
    nodeClass.left = classLeft;
    nodeClass.term = classTerm;
    left += classLeft;
    classTerms += classTerm;
  }

  let best = NO_SCORE;
  let key = load<i32>((stretch.count - 1) << 2, SORTED);
  for (let index = stretch.count - 2; index >= 0; index--) {
    const tag = load<i32>(tags + ((key & (SHORT_LIST - 1)) << 2));
    const nodeClass = changetype<NodeClass>(classes + (tag & ~WEIGHT_MASK));
    const classLeft = nodeClass.left - (tag & WEIGHT_MASK);
    const classTerm = term(table, classLeft, nodeClass.weight);
    classTerms += classTerm - nodeClass.term;
    nodeClass.left = classLeft;
    nodeClass.term = classTerm;
    left -= tag & WEIGHT_MASK;
    const next = load<i32>(index << 2, SORTED);
    const score = withIndex(classTerms - term(table, left, weight), index);
    best = greater(best, select<i64>(score, NO_SCORE, (key ^ next) >= SHORT_LIST));
    key = next;
  }
  offer(scoreOf(best), stretch.draw, load<i32>(indexOf(best) << 2, SORTED) >> INDEX_BITS);
}

/** Leaves out the first bin, whose weight follows from the others. */
function fillHistogram(stretch: Stretch, free: usize): void {
  const shift = stretch.shift;
  const low = i32x4.splat(stretch.low);
  const origin = i32x4.splat(stretch.low - (1 << shift) + 1);
  const weightMask = i32x4.splat(WEIGHT_MASK);
  const ranks = stretch.ranks;
  const tags = stretch.tags;
  // Each entry is a cell's offset, then a byte of weight.
  let entriesEnd = free;
  for (let at: usize = 0, end: usize = stretch.count << 2; at < end; at += 16) {
    const four = v128.load(ranks + at);
    const fourTags = v128.load(tags + at);
    const bins = i32x4.shr_u(i32x4.sub(four, origin), shift);
    const cells = v128.or(v128.andnot(fourTags, weightMask), i32x4.shl(bins, 2));
    const entries = v128.or(i32x4.shl(cells, 8), v128.and(fourTags, weightMask));
    entriesEnd = appendMarked(entriesEnd, entries, i32x4.gt_s(four, low));
  }
  const counts = histogram;
  for (let at = free; at < entriesEnd; at += 4) {
    const entry = load<u32>(at);
    const cell = counts + (entry >> 8);
    store<i32>(cell, load<i32>(cell) + (entry & WEIGHT_MASK));
  }
}

/** Scores the cuts between bins, and empties the histogram. */
function scanBins(stretch: Stretch): void {
  const table = xLogX;
  const end = stretch.bins << 2;
  const sums = stretch.lefts + classBytes;
  const zero = i32x4.splat(0);
  for (let at = 0; at < end; at += 16) {
    v128.store(sums + at, zero);
    v128.store(at << 1, zero, EDGE_SCORES);
    v128.store(at << 1, zero, EDGE_SCORES + 16);
  }
  for (let line: usize = 0; line < classBytes; line += LINE_BYTES) {
    const classWeight = changetype<NodeClass>(nodeClasses + line).weight;
    const counts = histogram + line;
    const lefts = stretch.lefts + line;
    const terms = stretch.terms + (line << 1);
    let left = load<i32>(stretch.upToEnd + line);
    for (let at = end - 4; at >= 0; at -= 4) {
      const classTerm = term(table, left, classWeight);
      store<i32>(lefts + at, left);
      store<i32>(sums + at, load<i32>(sums + at) + left);
      store<i64>(terms + (at << 1), classTerm);
      store<i64>(at << 1, load<i64>(at << 1, EDGE_SCORES) + classTerm, EDGE_SCORES);
      left -= load<i32>(counts + at);
      store<i32>(counts + at, 0);
    }
  }
  const weight = nodeWeight;
  let best = NO_SCORE;
  for (let bin = 0, last = stretch.bins - 1; bin < last; bin++) {
    const score = load<i64>(bin << 3, EDGE_SCORES) - term(table, load<i32>(sums + (bin << 2)), weight);
    best = greater(best, withIndex(score, bin));
  }
  offer(scoreOf(best), stretch.draw, stretch.low + (indexOf(best) << stretch.shift));
}

/**
 * A bit for each bin that may hide a cut as good as the best. `term` is convex, so the node's term lies above its
 * tangent in the middle of the bin, and a class's term less that slope is greatest at one end of the bin.
 */
function promisingBins(stretch: Stretch): u64 {
  const table = xLogX;
  const weight = nodeWeight;
  const bins = stretch.bins;
  const sums = stretch.lefts + classBytes;
  for (let bin = 1; bin < bins; bin++) {
    const start = load<i32>(sums + (bin << 2) - 4);
    const end = load<i32>(sums + (bin << 2));
    const middle = (start + end) >> 1;
    const atMiddle = term(table, middle, weight);
    const slope = term(table, middle + 1, weight) - atMiddle;
    // Generous for the table's rounding, which the slope multiplies by the bin's weight.
    const slack = ((end - start) << 3) + <i32>classBytes;
    store<i64>(bin << 3, slope, SLOPES);
    store<i64>(bin << 3, select<i64>(slope * middle - atMiddle + slack, NO_SCORE >> 1, end - start > 1), BOUNDS);
  }
  for (let line: usize = 0; line < classBytes; line += LINE_BYTES) {
    const lefts = stretch.lefts + line;
    const terms = stretch.terms + (line << 1);
    let startLeft = <i64>load<u32>(lefts);
    let startTerm = load<i64>(terms);
    for (let at: usize = 8, end: usize = bins << 3; at < end; at += 8) {
      const endLeft = <i64>load<u32>(lefts + (at >> 1));
      const endTerm = load<i64>(terms + at);
      const slope = load<i64>(at, SLOPES);
      const most = greater(startTerm - slope * startLeft, endTerm - slope * endLeft);
      store<i64>(at, load<i64>(at, BOUNDS) + most, BOUNDS);
      startLeft = endLeft;
      startTerm = endTerm;
    }
  }
  const best = bestScore;
  let promising: u64 = 0;
  for (let bin = 1; bin < bins; bin++) promising |= (<u64>(load<i64>(bin << 3, BOUNDS) >= best)) << bin;
  return promising;
}

/** Lays a stretch out at `free`, with room for `count` ranks. Its tables follow them. */
export function newStretch(free: usize, draw: i32, count: i32, tags: usize): Stretch {
  const stretch = changetype<Stretch>(free);
  stretch.draw = draw;
  stretch.count = count;
  stretch.ranks = free + 64;
  stretch.tags = tags;
  stretch.upToEnd = nodeClasses + offsetof<NodeClass>('weight');
  return stretch;
}

function afterList(list: usize, count: i32): usize {
  return list + (((count << 2) + 31) & ~15);
}

/** Scores the cuts that need no bin opened. Returns the first free address after the stretch. */
export function survey(stretch: Stretch, span: u64): usize {
  const free = afterList(stretch.ranks, stretch.count);
  const range = highOf(span) - lowOf(span);
  const count = stretch.count;
  stretch.shift = 0;
  if (range === 0) return free;
  const hasFewRanks = range < MOST_BINS && range * (<i32>classBytes / LINE_BYTES + 1) < count * 3;
  if (count <= SORTED_ROWS && !hasFewRanks) {
    scanRows(stretch);
    return free;
  }
  // About as many bins as the square root of the row count, times two.
  const binBits = min(6, ((32 - clz(count)) >> 1) + 1);
  const shift = hasFewRanks ? 0 : 32 - clz((range - 1) / ((1 << binBits) - 1));
  stretch.low = lowOf(span);
  stretch.shift = shift;
  stretch.bins = ((range + (1 << shift) - 1) >> shift) + 1;
  stretch.lefts = free;
  stretch.terms = free + classBytes + LINE_BYTES;
  fillHistogram(stretch, free);
  scanBins(stretch);
  return stretch.terms + (classBytes << 1);
}

/** Opens the promising bins of a surveyed stretch, neighbouring ones together. */
export function refine(stretch: Stretch, free: usize): void {
  const shift = stretch.shift;
  if (shift === 0) return;
  const together = ((<u64>2) << (stretch.bins >> 2)) - 1;
  let promising = promisingBins(stretch);
  while (promising) {
    const first = <i32>ctz(promising);
    const last = 63 - <i32>clz(promising & (together << first));
    promising &= ~(together << first);
    const low = stretch.low + ((first - 1) << shift) + 1;
    const high = stretch.low + (last << shift);
    const count = keepBetween(stretch.ranks, stretch.tags, stretch.count, low, high, free);
    const part = newStretch(afterList(free, count), stretch.draw, count, free);
    part.upToEnd = stretch.lefts + (last << 2);
    keepBetween(stretch.ranks, stretch.ranks, stretch.count, low, high, part.ranks);
    endList(part.ranks, count);
    refine(part, survey(part, spanOf(part.ranks, count)));
  }
}
