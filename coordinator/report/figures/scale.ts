import { scale as scaleOfType } from 'vega';
import type { Ruler } from './drawing.ts';
import { labelOf } from './text.ts';

export interface Axis {
  title: string;
  /** For positive values over several powers of ten. */
  log?: boolean;
  /** Smaller values to the right, or higher up. */
  reversed?: boolean;
  /** Values that cannot occur get no tick. */
  limits?: [number, number];
  /** The values are places in this list. */
  categories?: string[];
}

/** Round values within a range. */
export function ticksBetween(low: number, high: number, count: number): number[] {
  return scaleOfType('linear')().domain([low, high]).ticks(count);
}

const numberText = (value: number) => String(Number(value.toPrecision(12)));

function ticksOf({ log, categories, limits }: Axis, low: number, high: number): Ruler['ticks'] {
  if (categories) {
    const stride = Math.ceil(categories.length / 12);
    return categories
      .map((name, value) => ({ value, text: labelOf(name) }))
      .filter(({ value }) => value % stride === 0);
  }
  if (!log) {
    const [min, max] = limits ?? [-Infinity, Infinity];
    const values = ticksBetween(low, high, 8).filter((value) => value >= min && value <= max);
    return values.map((value) => ({ value, text: numberText(value) }));
  }
  const ticks: Ruler['ticks'] = [];
  for (let power = Math.floor(low); power <= high; power++) {
    for (const digit of high - low > 3 ? [1] : [1, 2, 5]) {
      ticks.push({ value: power + Math.log10(digit), text: String(Number(`${digit}e${power}`)) });
    }
  }
  return ticks.filter(({ value }) => value >= low && value <= high);
}

/** An axis that covers the values with some room to spare, and the share of its length at which a value lies. */
export function fitAxis(axis: Axis, values: number[]): { ruler: Ruler; shareOf(value: number): number } {
  const transform = axis.log ? Math.log10 : (value: number) => value;
  const least = transform(values.reduce((a, b) => Math.min(a, b)));
  const most = transform(values.reduce((a, b) => Math.max(a, b)));
  const isFlat = most - least <= 1e-9 * Math.abs(most);
  const room = Math.max(isFlat ? Math.abs(most) / 50 || 1 : (most - least) * 0.08, axis.log ? 0.25 : 0);
  const [low, high] = [least - room, most + room];
  const domain: [number, number] = axis.reversed ? [high, low] : [low, high];
  return {
    ruler: { title: axis.title, domain, ticks: ticksOf(axis, low, high) },
    shareOf: (value) => (transform(value) - domain[0]) / (domain[1] - domain[0]),
  };
}
