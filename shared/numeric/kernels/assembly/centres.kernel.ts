// Shortlists, for a row, the moving centres that may lie within a given distance. It decides nothing: single precision
// gives only lower bounds, each with room for its rounding errors. The arrays are described in centres/centres.ts.

const BLOCK = 16;
/** Clamping brings no two points further apart, so bounds stay valid, and no sum of squares can overflow. */
const LARGEST: f64 = 1e15;
/** Twice the relative rounding error of single precision. */
const EPSILON: f64 = f32.EPSILON;
/** More than a distance can change when squares underflow. */
const UNDERFLOW: f64 = 1e-18;
/** Covers the few roundings in comparing a stored bound. */
const ROUND_UP: f64 = 1 + 8 * EPSILON;

let columns = 0;
let groups = 0;
let groupSize = 0;
let shrink: f64 = 0;
let roughRows: usize = 0;
let slacks: usize = 0;
let blocks: usize = 0;
let bounds: usize = 0;
let settled: usize = 0;
let strays: usize = 0;
let drifts: usize = 0;
let found: usize = 0;
/** The least rough squared distance in the group that was scanned last. */
let groupLeast: f32 = 0;

export function setShape(columnCount: i32, groupCount: i32, slotsInGroup: i32): void {
  columns = columnCount;
  groups = groupCount;
  groupSize = slotsInGroup;
  shrink = 1 - f64(columns + 16) * EPSILON;
}

export function setRowArrays(roughRowsAt: usize, slacksAt: usize, boundsAt: usize, foundAt: usize): void {
  roughRows = roughRowsAt;
  slacks = slacksAt;
  bounds = boundsAt;
  found = foundAt;
}

export function setGroupArrays(blocksAt: usize, settledAt: usize, straysAt: usize, driftsAt: usize): void {
  blocks = blocksAt;
  settled = settledAt;
  strays = straysAt;
  drifts = driftsAt;
}

function rough(value: f64): f32 {
  return f32(abs(value) < LARGEST ? value : copysign(LARGEST, value));
}

/** Rounding a row and a centre to single precision shifts their distance in proportion to the row's length. */
export function copyRows(values: usize, rows: i32): void {
  for (let row = 0; row < rows; row++) {
    let squares: f64 = 0;
    for (let at = row * columns; at < (row + 1) * columns; at++) {
      const value = rough(load<f64>(values + at * 8));
      store<f32>(roughRows + at * 4, value);
      squares += f64(value) * f64(value);
    }
    store<f64>(slacks + row * 8, 2 * EPSILON * sqrt(squares) + UNDERFLOW);
  }
}

/** Copies a centre into its slot, and raises its group's drift if it is now the furthest from its anchor. */
export function copyCentre(values: usize, anchor: usize, slot: i32): void {
  const lane = blocks + ((slot & -BLOCK) * columns + (slot & (BLOCK - 1))) * 4;
  let squares: f64 = 0;
  for (let column = 0; column < columns; column++) {
    const value = load<f64>(values + column * 8);
    const gap = value - load<f64>(anchor + column * 8);
    store<f32>(lane + column * BLOCK * 4, rough(value));
    squares += gap * gap;
  }
  const group = slot / groupSize;
  const stray = max(sqrt(squares), load<f64>(strays + group * 8));
  store<f64>(strays + group * 8, stray);
  store<f32>(drifts + group * 4, f32((load<f64>(settled + group * 8) + stray) * ROUND_UP));
}

function addSquare(sum: v128, value: v128, centres: v128): v128 {
  const gap = f32x4.sub(value, centres);
  return f32x4.add(sum, f32x4.mul(gap, gap));
}

/** Lists the group's slots whose rough squared distance is under `limit`, and renews the row's bound on the group. */
function scanGroup(row: i32, group: i32, limit: v128, listed: i32): i32 {
  const start = roughRows + row * columns * 4;
  const end = start + columns * 4;
  let block = blocks + group * groupSize * columns * 4;
  let least = f32x4.splat(Infinity);
  for (let slot = group * groupSize; slot < (group + 1) * groupSize; slot += BLOCK) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = start; at < end; at += 4) {
      const value = v128.load32_splat(at);
      a = addSquare(a, value, v128.load(block));
      b = addSquare(b, value, v128.load(block, 16));
      c = addSquare(c, value, v128.load(block, 32));
      d = addSquare(d, value, v128.load(block, 48));
      block += BLOCK * 4;
    }
    least = f32x4.pmin(least, f32x4.pmin(f32x4.pmin(a, b), f32x4.pmin(c, d)));
    const low = i16x8.narrow_i32x4_s(f32x4.lt(a, limit), f32x4.lt(b, limit));
    const high = i16x8.narrow_i32x4_s(f32x4.lt(c, limit), f32x4.lt(d, limit));
    for (let near = i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)); near !== 0; near &= near - 1) {
      store<i32>(found + 4 * ++listed, slot + ctz(near));
    }
  }
  least = f32x4.pmin(least, f32x4.shuffle(least, least, 2, 3, 0, 1));
  least = f32x4.pmin(least, f32x4.shuffle(least, least, 1, 0, 3, 2));
  groupLeast = f32x4.extract_lane(least, 0);
  const bound = f64(sqrt(groupLeast)) * shrink - load<f64>(slacks + row * 8);
  const fromAnchors = bound - load<f64>(strays + group * 8);
  store<f32>(bounds + (row * groups + group) * 4, f32(fromAnchors + load<f64>(settled + group * 8)));
  return listed;
}

/** A slot that is roughly the nearest in these groups, of which there is at least one. */
export function guess(row: i32, first: i32, end: i32): i32 {
  let best = first;
  let least: f32 = Infinity;
  for (let group = first; group < end; group++) {
    scanGroup(row, group, f32x4.splat(0), 0);
    best = groupLeast < least ? group : best;
    least = groupLeast < least ? groupLeast : least;
  }
  scanGroup(row, best, f32x4.splat(f32(least * ROUND_UP + UNDERFLOW * UNDERFLOW)), 0);
  return load<i32>(found, 4);
}

/**
 * Goes through the groups from `first` to `end`, and writes to `found` a count and then the slots that may be within
 * `squaredReach`. Once it has `enough`, it stops so that the caller can narrow the reach. Returns the next group.
 */
export function shortlist(row: i32, first: i32, end: i32, squaredReach: f64, enough: i32): i32 {
  const reach = sqrt(squaredReach) * ROUND_UP + UNDERFLOW;
  const roughReach = (reach + load<f64>(slacks + row * 8)) / shrink;
  const limit = f32x4.splat(f32(roughReach * roughReach));
  const reaches = f32x4.splat(f32(reach));
  const rowBounds = bounds + row * groups * 4;
  let listed = 0;
  for (let four = first; four < end; four += 4) {
    const cleared = f32x4.gt(v128.load(rowBounds + four * 4), f32x4.add(v128.load(drifts + four * 4), reaches));
    for (let open = i32x4.bitmask(cleared) ^ 15; open !== 0; open &= open - 1) {
      const group = four + ctz(open);
      if (group >= end) break;
      listed = scanGroup(row, group, limit, listed);
      if (listed < enough) continue;
      store<i32>(found, listed);
      return group + 1;
    }
  }
  store<i32>(found, listed);
  return end;
}
