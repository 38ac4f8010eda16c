import { TIE } from '../statistics/ranks.ts';

/** A point in the compression-accuracy plane. More is better on both axes. */
export interface Position {
  compression: number;
  quality: number;
}

/** `beyond`: it compresses more than any random sample, so there is no line to set it against. */
export type RandomStanding = 'dominated' | 'above' | 'beyond';

export function isOnFront(position: Position, all: readonly Position[]): boolean {
  return !all.some((other) => {
    const gains = [other.compression - position.compression, other.quality - position.quality];
    return Math.min(...gains) >= -TIE && Math.max(...gains) > TIE;
  });
}

/** The line joins the random samples, and runs level from the largest of them back to no compression. */
export function againstRandomLine({ compression, quality }: Position, samples: readonly Position[]): RandomStanding {
  const line = samples.toSorted((a, b) => a.compression - b.compression || b.quality - a.quality);
  const next = line.findIndex((sample) => sample.compression >= compression - TIE);
  if (next < 0) return 'beyond';
  const [left, right] = [line[Math.max(0, next - 1)], line[next]];
  const share = next === 0 ? 0 : (compression - left.compression) / (right.compression - left.compression);
  return quality <= left.quality + share * (right.quality - left.quality) + TIE ? 'dominated' : 'above';
}
