// Gradient-boosted trees, grown leaf by leaf. No tree is kept: the test rows, which follow the training rows in every
// array, are partitioned along with them and take the values of their leaves.
// biome-ignore-all lint/style/useImportType: AssemblyScript has no type imports
import { ROUNDER } from './arithmetic';
import { doubleAt, intAt, setDouble, setInt } from './arrays';
import { canSplit, findSplits, Leaf, setLeast } from './boosting-histograms';
import { softmax } from './softmax';

export { setLayout } from './boosting-histograms';

/** As in `trees/boosting.ts`. */
const LEAF_BYTES = 64;
/** A tree's gradients are scaled so that their sizes add up to this, and so are its hessians. No sum can overflow. */
const FIXED_POINT_TOTAL: f64 = 0x40000000;
/** LightGBM's least sum of hessians in a leaf. */
const LEAST_HESSIAN = 1e-3;
/** A leaf moves a logit by no more than this. For a rare class Newton's step can be thousands, and the fit diverges. */
const LARGEST_STEP: f64 = 5;
/** A perfect tree gains at least `FIXED_POINT_TOTAL`. A split that gains a billionth of that sees only rounding. */
const LEAST_GAIN: f64 = 1;

let trainCount = 0;
let allCount = 0;
let outputCount = 0;
let labels: usize = 0;
let bins: usize = 0;
let logits: usize = 0;
let probabilities: usize = 0;
let vectors: usize = 0;
let rowList: usize = 0;
let spare: usize = 0;
let leaves: usize = 0;
let histograms: usize = 0;
let histogramBytes: usize = 0;

/** `bins` holds a column after the other, and `logits` an output after the other. */
export function setRows(trains: i32, tests: i32, outputs: i32, labelsAt: usize, binsAt: usize, logitsAt: usize): void {
  trainCount = trains;
  allCount = trains + tests;
  outputCount = outputs;
  labels = labelsAt;
  bins = binsAt;
  logits = logitsAt;
}

export function setRowArrays(probabilitiesAt: usize, vectorsAt: usize, rowListAt: usize, spareAt: usize): void {
  probabilities = probabilitiesAt;
  vectors = vectorsAt;
  rowList = rowListAt;
  spare = spareAt;
}

export function setLeafArrays(leavesAt: usize, histogramsAt: usize, bytesOfHistogram: usize): void {
  leaves = leavesAt;
  histograms = histogramsAt;
  histogramBytes = bytesOfHistogram;
}

function leafAt(index: i32): Leaf {
  return changetype<Leaf>(leaves + index * LEAF_BYTES);
}

function rounded(value: f64): i32 {
  return <i32>reinterpret<i64>(value + ROUNDER);
}

/**
 * Gives each training row its vector, from the gradient p - y and the hessian p (1 - p) of the log loss, and makes the
 * root. Returns the factor that turns a leaf's gradient over its hessian into Newton's step, or 0 if no split is possible.
 */
function plantRoot(output: i32, own: usize, minLeafRows: i32): f64 {
  const count = trainCount;
  const y = labels;
  let gradientTotal: f64 = 0;
  let hessianTotal: f64 = 0;
  for (let row = 0; row < count; row++) {
    const p = doubleAt(own, row);
    gradientTotal += abs(p - <f64>(<i32>(intAt(y, row) === output)));
    hessianTotal += p * (1 - p);
  }
  // Friedman's correction for the one class too many that has an output.
  const weight = outputCount === 1 ? 1 : <f64>outputCount / (outputCount - 1);
  if (hessianTotal * weight < 2 * LEAST_HESSIAN) return 0;
  const gradientScale = FIXED_POINT_TOTAL / gradientTotal;
  const hessianScale = FIXED_POINT_TOTAL / hessianTotal;
  setLeast(minLeafRows, <i32>ceil((LEAST_HESSIAN / weight) * hessianScale));

  let gradients = 0;
  let hessians = 0;
  for (let row = 0, at = vectors; row < count; row++, at += 16) {
    const p = doubleAt(own, row);
    const gradient = rounded((p - <f64>(<i32>(intAt(y, row) === output))) * gradientScale);
    const hessian = rounded(p * (1 - p) * hessianScale);
    store<i32>(at, gradient);
    store<i32>(at, hessian, 4);
    store<i64>(at, 1, 8);
    gradients += gradient;
    hessians += hessian;
  }
  for (let row = 0, list = rowList, end = allCount; row < end; row++) setInt(list, row, row);
  const root = leafAt(0);
  root.gradient = gradients;
  root.hessian = hessians;
  root.count = count;
  root.length = allCount;
  root.rows = rowList;
  root.histogram = histograms;
  root.gain = 0;
  return canSplit(root) ? -hessianScale / (gradientScale * weight) : 0;
}

/** Moves the rows that go left to the front of the leaf's list, keeping the order on both sides. Returns their number. */
function partition(leaf: Leaf): i32 {
  const column = bins + <usize>leaf.column * allCount;
  const lastBin = leaf.bin;
  let left = leaf.rows;
  let right = spare;
  for (let from = left, end = left + leaf.length * 4; from < end; from += 4) {
    const row = load<usize>(from);
    const step = (<usize>(<i32>load<u8>(column + row) <= lastBin)) << 2;
    store<usize>(left, row);
    store<usize>(right, row);
    left += step;
    right += 4 - step;
  }
  memory.copy(left, spare, right - spare);
  return <i32>((left - leaf.rows) >> 2);
}

/** `left` is the parent, and becomes its left child. */
function split(left: Leaf, right: Leaf): void {
  const length = partition(left);
  const sums = left.leftSums;
  right.gradient = left.gradient - load<i32>(sums);
  right.hessian = left.hessian - load<i32>(sums, 16);
  right.count = left.count - load<i32>(sums, 32);
  right.length = left.length - length;
  right.rows = left.rows + length * 4;
  left.gradient -= right.gradient;
  left.hessian -= right.hessian;
  left.count -= right.count;
  left.length = length;
  left.gain = right.gain = 0;
}

/** Splits the leaf of the highest gain, the first on a tie, until there are `maxLeaves`. Returns their number. */
function growTree(maxLeaves: i32): i32 {
  findSplits(leafAt(0), null, vectors);
  for (let count = 1; count < maxLeaves; count++) {
    let left = leafAt(0);
    for (let index = 1; index < count; index++) if (leafAt(index).gain > left.gain) left = leafAt(index);
    if (left.gain < LEAST_GAIN) return count;
    const right = leafAt(count);
    split(left, right);
    if (count + 1 === maxLeaves || !(canSplit(left) || canSplit(right))) continue;
    const smaller = left.count < right.count ? left : right;
    const larger = left.count < right.count ? right : left;
    larger.histogram = left.histogram;
    smaller.histogram = histograms + <usize>count * histogramBytes;
    findSplits(smaller, larger, vectors);
  }
  return maxLeaves;
}

function addToLogits(leaf: Leaf, value: f64, own: usize): void {
  for (let at = leaf.rows, end = at + leaf.length * 4; at < end; at += 4) {
    const row = load<usize>(at);
    setDouble(own, row, doubleAt(own, row) + value);
  }
}

/** Adds a tree for each output. Returns whether any of them has a split; if not, no later one would. */
export function boost(rate: f64, maxLeaves: i32, minLeafRows: i32): bool {
  const height = (trainCount + 1) & ~1;
  for (let output = 0; output < outputCount; output++) {
    memory.copy(probabilities + <usize>output * height * 8, logits + <usize>output * allCount * 8, height * 8);
  }
  softmax(probabilities, outputCount, height, vectors);
  let hasSplit = false;
  for (let output = 0; output < outputCount; output++) {
    const factor = plantRoot(output, probabilities + <usize>output * height * 8, minLeafRows);
    const count = factor === 0 ? 1 : growTree(maxLeaves);
    if (count === 1) continue;
    hasSplit = true;
    for (let index = 0; index < count; index++) {
      const leaf = leafAt(index);
      const step = (rate * factor * leaf.gradient) / leaf.hessian;
      addToLogits(leaf, max(-LARGEST_STEP, min(step, LARGEST_STEP)), logits + <usize>output * allCount * 8);
    }
  }
  return hasSplit;
}
