// Grows the trees of a random forest, only as far as the test rows lead, and adds their votes.
// Training rows come sorted by class. Lists hold a training row as its byte offset in a column of ranks.
// biome-ignore-all lint/style/useImportType: AssemblyScript has no type imports
// biome-ignore-all lint/correctness/noPrecisionLoss: the literals are 64-bit integers
import {
  bestCut,
  bestDraw,
  bestScore,
  LINE_BYTES,
  NO_SCORE,
  NodeClass,
  newStretch,
  refine,
  Stretch,
  setUpSearch,
  startSearch,
  survey,
  WEIGHT_MASK,
} from './forest-split';
import { midpoint } from './midpoint';
import { copyList, gapAt, gather, highOf, keepBetween, lowOf } from './rank-lists';

/** A node that waits to be grown. Its lists end where those of the next node on the stack begin. */
@unmanaged
class Node {
  seed: u64;
  rows: usize;
  rowCount: i32;
  tests: usize;
  testCount: i32;
}

const NODE_BYTES = 32;
const MOST_DRAWS = 32;
/** A stretch and its column, for each drawn column. */
const DRAWN = memory.data(MOST_DRAWS * 8, 8);

let rowCount = 0;
let columnCount = 0;
let classCount = 0;
let testCount = 0;
let drawCount = 0;

let labels: usize = 0;
let ranks: usize = 0;
let values: usize = 0;
let firstValues: usize = 0;
let testColumns: usize = 0;
let votes: usize = 0;

/** By training row: `label * LINE_BYTES + weight`. */
let bag: usize = 0;
let rowStack: usize = 0;
let testStack: usize = 0;
let nodeStack: usize = 0;
let tags: usize = 0;
let nodeClasses: usize = 0;
/** The identity between draws. */
let columnOrder: usize = 0;
let swaps: usize = 0;
let spare: usize = 0;
let stretches: usize = 0;

export function setShape(rows: i32, columns: i32, classes: i32, tests: i32): void {
  rowCount = rows;
  columnCount = columns;
  classCount = classes;
  testCount = tests;
  drawCount = 32 - clz(columns);
}

export function setTraining(labelsAt: usize, ranksAt: usize, valuesAt: usize, firstValuesAt: usize): void {
  labels = labelsAt;
  ranks = ranksAt;
  values = valuesAt;
  firstValues = firstValuesAt;
}

export function setTest(columnsAt: usize, votesAt: usize): void {
  testColumns = columnsAt;
  votes = votesAt;
}

function listBytes(count: i32): usize {
  return ((count << 2) + 127) & ~63;
}

/** Lays the working arrays out from `start`, and returns their end. It writes nothing, so memory may grow after it. */
export function layOut(start: usize): usize {
  const tableBytes = (classCount + 1) * LINE_BYTES;
  bag = start;
  rowStack = bag + listBytes(rowCount);
  testStack = rowStack + listBytes(rowCount);
  tags = testStack + listBytes(testCount);
  spare = tags + listBytes(rowCount);
  columnOrder = spare + listBytes(max(rowCount, testCount));
  swaps = columnOrder + listBytes(columnCount);
  nodeClasses = swaps + listBytes(columnCount);
  nodeStack = nodeClasses + 2 * tableBytes;
  stretches = nodeStack + (testCount + 1) * NODE_BYTES;
  // An opened stretch has at most half the range of its parent.
  const depth = 33 - clz(rowCount);
  return stretches + (drawCount + depth) * (2 * <i32>listBytes(rowCount) + 3 * tableBytes + 64);
}

/** `xLogX` holds whole numbers as doubles, for 0 to `rowCount`. */
export function start(xLogX: usize): void {
  const tableBytes = (classCount + 1) * LINE_BYTES;
  for (let at = xLogX, end = xLogX + (rowCount << 3); at <= end; at += 8) store<i64>(at, <i64>load<f64>(at));
  for (let column = 0; column < columnCount; column++) store<i32>(columnOrder + (column << 2), column);
  memory.fill(nodeClasses, 0, 2 * tableBytes);
  setUpSearch(xLogX, nodeClasses, nodeClasses + tableBytes);
}

/** Output number `index` of the SplitMix64 generator. */
function randomBits(seed: u64, index: i32): u64 {
  let bits = seed + <u64>(index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

function randomBelow(seed: u64, index: i32, bound: i32): i32 {
  return <i32>(((randomBits(seed, index) >> 32) * <u64>bound) >> 32);
}

/** Draws a tree's bootstrap sample, as weights. */
export function drawBag(treeSeed: u32): void {
  const count = rowCount;
  const weights = bag;
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 16) {
    v128.store(weights + at, i32x4.mul(v128.load(labels + at), i32x4.splat(LINE_BYTES)));
  }
  const seed = randomBits(treeSeed, 0);
  for (let draw = 0; draw < count; draw++) {
    const at = weights + (randomBelow(seed, draw, count) << 2);
    store<i32>(at, load<i32>(at) + 1);
  }
}

function listBag(): i32 {
  const weights = bag;
  let to = rowStack;
  for (let at: usize = 0, end: usize = rowCount << 2; at < end; at += 4) {
    store<u32>(to, at);
    to += (<usize>((load<i32>(weights + at) & WEIGHT_MASK) !== 0)) << 2;
  }
  return <i32>(to - rowStack) >> 2;
}

function labelOf(row: usize): i32 {
  return load<i32>(labels + row);
}

/** Tags the node's rows, weighs its classes and starts the search. Returns the heaviest class, the lowest on a tie. */
function weighClasses(node: Node): i32 {
  const rows = node.rows;
  const weights = bag;
  const tagList = tags;
  const classes = nodeClasses;
  let line = -LINE_BYTES;
  let previous = -1;
  let weight = 0;
  for (let at: usize = 0, end: usize = node.rowCount << 2; at < end; at += 4) {
    const entry = load<i32>(weights + load<u32>(rows + at));
    line += <i32>(<u32>(entry ^ previous) > <u32>WEIGHT_MASK) * LINE_BYTES;
    previous = entry;
    weight += entry & WEIGHT_MASK;
    store<i32>(tagList + at, line | (entry & WEIGHT_MASK));
    // Running sums, which the next loop takes apart.
    changetype<NodeClass>(classes + line).weight = weight;
    changetype<NodeClass>(classes + line).label = entry;
  }
  startSearch(line / LINE_BYTES + 1, weight);

  let heaviest = changetype<NodeClass>(classes);
  for (let at = 0, sum = 0; at <= line; at += LINE_BYTES) {
    const nodeClass = changetype<NodeClass>(classes + at);
    nodeClass.weight -= sum;
    sum += nodeClass.weight;
    heaviest = select<NodeClass>(nodeClass, heaviest, nodeClass.weight > heaviest.weight);
  }
  return heaviest.label / LINE_BYTES;
}

function swapColumns(first: i32, second: i32): i32 {
  const column = load<i32>(columnOrder + (second << 2));
  store<i32>(columnOrder + (second << 2), load<i32>(columnOrder + (first << 2)));
  store<i32>(columnOrder + (first << 2), column);
  return column;
}

/** Searches `drawCount` random columns, and more until one is not constant. A score of 0 cannot be beaten. */
function searchColumns(node: Node): void {
  const count = node.rowCount;
  v128.store(node.rows + (count << 2), v128.load32_splat(node.rows));
  let free = stretches;
  let kept = 0;
  let draws = 0;
  while (draws < columnCount && (draws < drawCount || kept === 0) && bestScore !== 0) {
    const other = draws + randomBelow(node.seed, draws + 2, columnCount - draws);
    store<i32>(swaps + (draws << 2), other);
    const column = swapColumns(draws++, other);
    const stretch = newStretch(free, kept, count, tags);
    const span = gather(ranks + <usize>column * (rowCount << 2), node.rows, count, stretch.ranks);
    if (lowOf(span) === highOf(span)) continue;
    store<Stretch>(kept << 3, stretch, DRAWN);
    store<i32>(kept++ << 3, column, DRAWN + 4);
    free = survey(stretch, span);
  }
  while (draws-- > 0) swapColumns(draws, load<i32>(swaps + (draws << 2)));
  for (let draw = 0; draw < kept; draw++) refine(load<Stretch>(draw << 3, DRAWN), free);
}

/** Moves the test rows at or below the threshold to the front, and counts them. */
function partitionTests(node: Node, column: i32, threshold: f64): i32 {
  const x = testColumns + <usize>column * (testCount << 3);
  let left = node.tests;
  let right = spare;
  for (let from = left, end = left + (node.testCount << 2); from < end; from += 4) {
    const test = load<i32>(from);
    const step = (<usize>(load<f64>(x + (test << 3)) <= threshold)) << 2;
    store<i32>(left, test);
    store<i32>(right, test);
    left += step;
    right += 4 - step;
  }
  copyList(spare, <i32>(right - spare) >> 2, left);
  return <i32>(left - node.tests) >> 2;
}

/** Replaces the top node by those of its children that a test row reaches. Returns the new top. */
function split(node: Node): Node {
  const nodeRanks = load<Stretch>(bestDraw << 3, DRAWN).ranks;
  const column = load<i32>(bestDraw << 3, DRAWN + 4);
  const rows = node.rows;
  const count = node.rowCount;
  const gap = gapAt(nodeRanks, count, bestCut);
  const columnValues = values + (load<u32>(firstValues + (column << 2)) << 3);
  const threshold = midpoint(load<f64>(columnValues + (lowOf(gap) << 3)), load<f64>(columnValues + (highOf(gap) << 3)));
  const leftTests = partitionTests(node, column, threshold);
  const rightTests = node.testCount - leftTests;
  const rightSeed = randomBits(node.seed, 1);

  if (leftTests === 0) {
    node.seed = rightSeed;
    node.rowCount = keepBetween(nodeRanks, rows, count, bestCut + 1, rowCount, rows);
    return node;
  }
  const rightRows = rightTests > 0 ? keepBetween(nodeRanks, rows, count, bestCut + 1, rowCount, spare) : 0;
  node.seed = randomBits(node.seed, 0);
  node.rowCount = keepBetween(nodeRanks, rows, count, 0, bestCut, rows);
  node.testCount = leftTests;
  if (rightTests === 0) return node;

  const right = changetype<Node>(changetype<usize>(node) + NODE_BYTES);
  right.seed = rightSeed;
  right.rows = rows + (node.rowCount << 2);
  right.rowCount = rightRows;
  right.tests = node.tests + (leftTests << 2);
  right.testCount = rightTests;
  copyList(spare, rightRows, right.rows);
  return right;
}

/** Adds the leaf's votes, and takes it off the stack. Returns the new top. */
function vote(node: Node, label: i32): Node {
  for (let from = node.tests, end = from + (node.testCount << 2); from < end; from += 4) {
    const at = votes + ((load<i32>(from) * classCount + label) << 2);
    store<i32>(at, load<i32>(at) + 1);
  }
  return changetype<Node>(changetype<usize>(node) - NODE_BYTES);
}

/** Grows a tree on the drawn bag for the `count` listed test rows. */
export function growTree(treeSeed: u32, tests: usize, count: i32): void {
  let node = changetype<Node>(nodeStack);
  node.seed = randomBits(treeSeed, 1);
  node.rows = rowStack;
  node.rowCount = listBag();
  node.tests = testStack;
  node.testCount = count;
  copyList(tests, count, testStack);
  while (changetype<usize>(node) >= nodeStack) {
    const label = labelOf(load<u32>(node.rows));
    if (label === labelOf(load<u32>(node.rows + ((node.rowCount - 1) << 2)))) {
      node = vote(node, label);
      continue;
    }
    const heaviest = weighClasses(node);
    searchColumns(node);
    node = bestScore === NO_SCORE ? vote(node, heaviest) : split(node);
  }
}
