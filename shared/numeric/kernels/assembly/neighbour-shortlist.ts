// The members that a search has not ruled out, each with its score: the squared distance between codes, less the
// query's norm. They wait here so that most are outdone by better scores before their distances are ever measured.

/** No limit parts equal scores, so the search for one must give up. */
const MOST_HALVINGS = 10;

export let shortlisted = 0;
let slots: usize = 0;
let scores: usize = 0;

/** Both arrays have room for four more entries than can be listed. */
export function attachShortlist(slotsAt: usize, scoresAt: usize): void {
  slots = slotsAt;
  scores = scoresAt;
}

export function clearShortlist(): void {
  shortlisted = 0;
}

function shortlistedSlot(index: i32): i32 {
  return load<i32>(slots + (index << 2));
}

/** Appends the slots of a panel that have a bit in `lanes`. */
export function shortlist(firstSlot: i32, lanes: i32, panelScores: usize): void {
  let count = shortlisted;
  for (; lanes !== 0; lanes &= lanes - 1, count++) {
    store<i32>(slots + (count << 2), firstSlot + ctz(lanes));
    store<i32>(scores + (count << 2), load<i32>(panelScores + (ctz(lanes) << 2)));
  }
  shortlisted = count;
}

export function keepScoresBelow(limit: i32): void {
  let kept = 0;
  for (let index = 0; index < shortlisted; index++) {
    const score = load<i32>(scores + (index << 2));
    store<i32>(slots + (kept << 2), shortlistedSlot(index));
    store<i32>(scores + (kept << 2), score);
    kept += <i32>(score < limit);
  }
  shortlisted = kept;
}

function padScores(): void {
  v128.store(scores + (shortlisted << 2), i32x4.splat(i32.MAX_VALUE));
}

function countScoresBelow(limit: i32): i32 {
  const limits = i32x4.splat(limit);
  let counts = i32x4.splat(0);
  for (let at = scores, end = scores + (shortlisted << 2); at < end; at += 16) {
    counts = i32x4.sub(counts, i32x4.lt_s(v128.load(at), limits));
  }
  counts = i32x4.add(counts, i32x4.shuffle(counts, counts, 2, 3, 0, 1));
  return i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 1);
}

/** A limit that `count` scores are below, and as a rule few more. The list holds at least that many. */
export function limitAdmitting(count: i32): i32 {
  let low = i32.MAX_VALUE;
  let high = i32.MIN_VALUE;
  for (let index = 0; index < shortlisted; index++) {
    const score = load<i32>(scores + (index << 2));
    low = min(low, score);
    high = max(high, score + 1);
  }
  padScores();
  for (let admitted = shortlisted, step = 0; admitted > count + (count >> 3) && step < MOST_HALVINGS; step++) {
    const middle = low + ((high - low) >> 1);
    const below = countScoresBelow(middle);
    const isEnough = below >= count;
    low = select(low, middle, isEnough);
    high = select(middle, high, isEnough);
    admitted = select(below, admitted, isEnough);
  }
  return high;
}

/** Writes the slots at `sorted` in about the order of their scores, by counting, which does not branch. */
export function sortShortlist(sorted: usize): void {
  const count = shortlisted;
  // With its index in the low bits, every score is distinct.
  const indexBits = (1 << (32 - clz(count))) - 1;
  for (let index = 0; index < count; index++) {
    store<i32>(scores + (index << 2), (load<i32>(scores + (index << 2)) & ~indexBits) | index);
  }
  padScores();
  for (let index = 0; index < count; index++) {
    store<i32>(sorted + (countScoresBelow(load<i32>(scores + (index << 2))) << 2), shortlistedSlot(index));
  }
}
