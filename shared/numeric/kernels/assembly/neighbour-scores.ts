// A member's score is the squared distance between its code and the query's, less the query's norm.
//
// Where boxes rule little out, a batch of queries is scored against every member, each panel while it is in the
// processor's nearest cache, and two queries to a load. The scores wait in a table, a row for each index in the batch.

import { addProducts } from './codes';
import { codeOf, pairs } from './neighbour-codes';
import { halfBytes, LINE_BYTES, panelAt, panelCount, SCORES_BYTES } from './neighbour-tree';

/** The offset of a line in half a panel, and that pair of columns from the codes of two queries. Zeros need no term. */
export const TERM_BYTES = 12;

let termLists: usize = 0;
let table: usize = 0;

export function attachScores(termListsAt: usize, tableAt: usize): void {
  termLists = termListsAt;
  table = tableAt;
}

/** A list of terms starts with the address of its end. */
export function termsAt(couple: i32): usize {
  return termLists + couple * (pairs + 1) * TERM_BYTES;
}

export function tableRow(index: i32): usize {
  return table + <usize>index * panelCount() * SCORES_BYTES;
}

/** Makes two rows the queries at indices `2 * couple` and the next. A lone query is given twice. */
export function listTerms(couple: i32, row: i32, otherRow: i32): void {
  inline.always(writeTerms(termsAt(couple), codeOf(row), codeOf(otherRow), pairs));
}

export function writeTerms(terms: usize, code: usize, otherCode: usize, pairCount: i32): void {
  let term = terms + TERM_BYTES;
  for (let at = 0, end = pairCount << 2, line = LINE_BYTES; at < end; at += 4, line += LINE_BYTES) {
    const pair = load<i32>(code + at);
    const otherPair = load<i32>(otherCode + at);
    store<i32>(term, line);
    store<i32>(term, pair, 4);
    store<i32>(term, otherPair, 8);
    term += <usize>((pair | otherPair) !== 0) * TERM_BYTES;
  }
  store<usize>(terms, term);
}

/** Writes the 32 scores of a panel for a lone query. The least is among the four returned. */
export function scorePanel(front: usize, terms: usize, scores: usize): v128 {
  const back = front + halfBytes();
  let a = v128.load(front);
  let b = v128.load(front, 16);
  let c = v128.load(front, 32);
  let d = v128.load(front, 48);
  let e = v128.load(back);
  let f = v128.load(back, 16);
  let g = v128.load(back, 32);
  let h = v128.load(back, 48);
  for (let term = terms + TERM_BYTES, end = load<usize>(terms); term < end; term += TERM_BYTES) {
    const line = load<u32>(term);
    const pair = v128.load32_splat(term, 4);
    a = addProducts(a, pair, v128.load(front + line));
    b = addProducts(b, pair, v128.load(front + line, 16));
    c = addProducts(c, pair, v128.load(front + line, 32));
    d = addProducts(d, pair, v128.load(front + line, 48));
    // V8 puts off each product until its sum is used, and would run out of registers for the loads.
    v128.store(scores, a);
    v128.store(scores, b, 16);
    e = addProducts(e, pair, v128.load(back + line));
    f = addProducts(f, pair, v128.load(back + line, 16));
    g = addProducts(g, pair, v128.load(back + line, 32));
    h = addProducts(h, pair, v128.load(back + line, 48));
  }
  v128.store(scores, a);
  v128.store(scores, b, 16);
  v128.store(scores, c, 32);
  v128.store(scores, d, 48);
  v128.store(scores, e, 64);
  v128.store(scores, f, 80);
  v128.store(scores, g, 96);
  v128.store(scores, h, 112);
  const leastFront = i32x4.min_s(i32x4.min_s(a, b), i32x4.min_s(c, d));
  const leastBack = i32x4.min_s(i32x4.min_s(e, f), i32x4.min_s(g, h));
  return i32x4.min_s(leastFront, leastBack);
}

export function scoreHalfForCouple(half: usize, terms: usize, scores: usize, otherScores: usize): void {
  let a = v128.load(half);
  let b = v128.load(half, 16);
  let c = v128.load(half, 32);
  let d = v128.load(half, 48);
  let otherA = a;
  let otherB = b;
  let otherC = c;
  let otherD = d;
  for (let term = terms + TERM_BYTES, end = load<usize>(terms); term < end; term += TERM_BYTES) {
    const line = half + load<u32>(term);
    const pair = v128.load32_splat(term, 4);
    const otherPair = v128.load32_splat(term, 8);
    const codesA = v128.load(line);
    const codesB = v128.load(line, 16);
    const codesC = v128.load(line, 32);
    const codesD = v128.load(line, 48);
    a = addProducts(a, pair, codesA);
    b = addProducts(b, pair, codesB);
    c = addProducts(c, pair, codesC);
    d = addProducts(d, pair, codesD);
    otherA = addProducts(otherA, otherPair, codesA);
    otherB = addProducts(otherB, otherPair, codesB);
    otherC = addProducts(otherC, otherPair, codesC);
    otherD = addProducts(otherD, otherPair, codesD);
  }
  v128.store(scores, a);
  v128.store(scores, b, 16);
  v128.store(scores, c, 32);
  v128.store(scores, d, 48);
  v128.store(otherScores, otherA);
  v128.store(otherScores, otherB, 16);
  v128.store(otherScores, otherC, 32);
  v128.store(otherScores, otherD, 48);
}

/** Fills the table's rows for the first so many couples. */
export function scoreBatch(couples: i32): void {
  const termsStep = termsAt(1) - termsAt(0);
  const rowStep = tableRow(1) - tableRow(0);
  const halfStep = halfBytes();
  let half = panelAt(0);
  for (let first = table, end = table + rowStep; first < end; first += LINE_BYTES, half += halfStep) {
    let terms = termLists;
    let scores = first;
    for (let couple = 0; couple < couples; couple++, terms += termsStep, scores += 2 * rowStep) {
      inline.always(scoreHalfForCouple(half, terms, scores, scores + rowStep));
    }
  }
}
