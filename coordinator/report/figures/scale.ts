import { ticks as roundValues } from 'd3-array';
import { distinctLabels } from './text.ts';

export interface Axis {
  title: string;
  /** For positive values over several powers of ten. */
  log?: boolean;
  /** Smaller values to the right, or higher up. */
  reversed?: boolean;
  /** Values that cannot occur get no tick. */
  limits?: [number, number];
  /** The values are indices of this list. */
  categories?: string[];
  /** Further values to keep in view. */
  alsoCovers?: number[];
}

interface Tick {
  value: number;
  text: string;
}

const numberText = (value: number) => String(Number(value.toPrecision(12)));

function ticksOf({ log, categories, limits }: Axis, low: number, high: number): Tick[] {
  if (categories) {
    const stride = Math.ceil(categories.length / 12);
    return distinctLabels(categories)
      .map((text, value) => ({ value, text }))
      .filter(({ value }) => value % stride === 0);
  }
  if (!log) {
    const [min, max] = limits ?? [-Infinity, Infinity];
    const values = roundValues(low, high, 8).filter((value) => value >= min && value <= max);
    return values.map((value) => ({ value, text: numberText(value) }));
  }
  const ticks: Tick[] = [];
  for (let power = Math.floor(low); power <= high; power++) {
    for (const digit of high - low > 3 ? [1] : [1, 2, 5]) {
      ticks.push({ value: power + Math.log10(digit), text: String(Number(`${digit}e${power}`)) });
    }
  }
  return ticks.filter(({ value }) => value >= low && value <= high);
}

export interface Scale {
  title: string;
  /** Each at its share of the axis's length. */
  ticks: { share: number; text: string }[];
  shareOf(value: number): number;
}

/** An axis that covers the values with some room to spare. */
export function fitAxis(axis: Axis, given: number[]): Scale {
  const values = [...given, ...(axis.alsoCovers ?? [])];
  const transform = axis.log ? (value: number) => Math.log10(Math.max(0, value)) : (value: number) => value;
  const least = transform(values.reduce((a, b) => Math.min(a, b)));
  const most = transform(values.reduce((a, b) => Math.max(a, b)));
  const isFlat = most - least <= 1e-9 * Math.abs(most);
  const room = Math.max(isFlat ? Math.abs(most) / 50 || 1 : (most - least) * 0.08, axis.log ? 0.25 : 0);
  const [low, high] = [least - room, most + room];
  const [start, end] = axis.reversed ? [high, low] : [low, high];
  const along = (transformed: number) => (transformed - start) / (end - start);
  return {
    title: axis.title,
    ticks: ticksOf(axis, low, high).map(({ value, text }) => ({ share: along(value), text })),
    shareOf: (value) => along(transform(value)),
  };
}
