import type { Point, Span } from './drawing.ts';

export interface Placement {
  box: Span;
  /** From the point to its label, where closeness alone would not show whose label it is. */
  leader?: Span;
}

const MARKER_RADIUS = 5;
const DISTANCES = [7, 16, 28, 42, 60, 82];
const DIRECTIONS = 16;
const PASSES = 4;
const WORD_GAP = 9;
/** What each flaw costs, in pixels of leader line. */
const COST = {
  outside: 5000,
  covers: 1000,
  struckThrough: 250,
  leadersCross: 60,
  leaderOverPoint: 40,
  onLine: 35,
  touches: 15,
};

function overlap(a: Span, b: Span): boolean {
  return a.x < b.x2 && b.x < a.x2 && a.y < b.y2 && b.y < a.y2;
}

/** Which side of a line a point is on. */
function side(line: Span, x: number, y: number): number {
  return Math.sign((line.x2 - line.x) * (y - line.y) - (line.y2 - line.y) * (x - line.x));
}

function linesCross(a: Span, b: Span): boolean {
  return side(a, b.x, b.y) * side(a, b.x2, b.y2) < 0 && side(b, a.x, a.y) * side(b, a.x2, a.y2) < 0;
}

function crossesBox(line: Span, box: Span): boolean {
  if (Math.max(line.x, line.x2) < box.x || Math.min(line.x, line.x2) > box.x2) return false;
  if (Math.max(line.y, line.y2) < box.y || Math.min(line.y, line.y2) > box.y2) return false;
  const sides =
    side(line, box.x, box.y) + side(line, box.x2, box.y) + side(line, box.x, box.y2) + side(line, box.x2, box.y2);
  return Math.abs(sides) < 4;
}

function around({ x, y }: Point, radius: number): Span {
  return { x: x - radius, y: y - radius, x2: x + radius, y2: y + radius };
}

/** Every spot for one label, with the part of its cost that does not depend on the other labels. Cheapest first. */
function candidates(point: Point, width: number, height: number, frame: Span, points: Point[], lines: Span[]) {
  const reach = around(point, DISTANCES[DISTANCES.length - 1] + width + 3 * MARKER_RADIUS);
  const others = points.filter((other) => other !== point && overlap(around(other, 1), reach));
  const markers = others.map((other) => around(other, MARKER_RADIUS));
  const surroundings = others.map((other) => around(other, 2.2 * MARKER_RADIUS));
  const spots: (Placement & { cost: number })[] = [];
  for (const distance of DISTANCES) {
    for (let direction = 0; direction < DIRECTIONS; direction++) {
      const angle = (2 * Math.PI * direction) / DIRECTIONS;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const tip = { x2: point.x + distance * cos, y2: point.y + distance * sin };
      const x = tip.x2 - (width * (1 - Math.max(-1, Math.min(1, 3 * cos)))) / 2;
      const y = tip.y2 - (height * (1 - Math.max(-1, Math.min(1, 1.5 * sin)))) / 2;
      const box = { x, y, x2: x + width, y2: y + height };
      const isAmbiguous = surroundings.some((surrounding) => overlap(surrounding, box));
      const leader = distance > DISTANCES[0] ? { x: point.x + 4 * cos, y: point.y + 4 * sin, ...tip } : undefined;

      let cost = distance + 2 * Math.abs(sin) + (isAmbiguous ? (leader ? 8 : 80) : 0);
      if (box.x < frame.x || box.y < frame.y || box.x2 > frame.x2 || box.y2 > frame.y2) cost += COST.outside;
      for (const marker of markers) {
        if (overlap(marker, box)) cost += COST.covers;
        if (leader && crossesBox(leader, marker)) cost += COST.leaderOverPoint;
      }
      for (const line of lines) if (crossesBox(line, box)) cost += COST.onLine;
      spots.push({ box, leader, cost });
    }
  }
  return spots.sort((a, b) => a.cost - b.cost);
}

function clash(a: Placement, b: Placement): number {
  let cost = overlap(a.box, b.box) ? COST.covers : 0;
  // Two labels side by side would read as one.
  if (overlap({ ...a.box, x: a.box.x - WORD_GAP, x2: a.box.x2 + WORD_GAP }, b.box)) cost += COST.touches;
  if (a.leader && crossesBox(a.leader, b.box)) cost += COST.struckThrough;
  if (b.leader && crossesBox(b.leader, a.box)) cost += COST.struckThrough;
  if (a.leader && b.leader && linesCross(a.leader, b.leader)) cost += COST.leadersCross;
  return cost;
}

/** Puts each label near its point, inside the frame and clear of the other labels, of `points` and of `lines`. */
export function placeLabels(
  labels: { point: Point; width: number; height: number }[],
  frame: Span,
  points: Point[],
  lines: Span[],
): Placement[] {
  const options = labels.map(({ point, width, height }) => candidates(point, width, height, frame, points, lines));
  // Those with the least room choose first.
  const crowding = options.map((spots) => spots[DIRECTIONS].cost);
  const turns = [...labels.keys()].sort((a, b) => crowding[b] - crowding[a]);
  const chosen = new Map<number, Placement>();
  for (let pass = 0; pass < PASSES; pass++) {
    for (const label of turns) {
      let lowest = Infinity;
      for (const spot of options[label]) {
        if (spot.cost >= lowest) break;
        let { cost } = spot;
        for (const [other, taken] of chosen) if (other !== label) cost += clash(spot, taken);
        if (cost >= lowest) continue;
        lowest = cost;
        chosen.set(label, spot);
      }
    }
  }
  return labels.map((_, label) => chosen.get(label) as Placement);
}
