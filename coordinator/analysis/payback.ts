import { isNoSelection } from '../../shared/study/manifest.ts';
import { sum } from '../statistics/sums.ts';
import { isMeasured, type RunScores, selectionFor } from './scores.ts';

/** The times of a sweep are too rough to show a smaller saving. */
const LEAST_SAVING = 0.1;

export interface Payback {
  selector: string;
  /** By classifier: the fits whose saved time equals that of selecting. Infinity where none is saved. */
  fits: (number | undefined)[];
}

/** Times are summed over the datasets that have all three: selecting, and the fit with and without it. */
export function paybacks({ manifest, datasets }: RunScores): Payback[] {
  const none = manifest.selectors.findIndex(isNoSelection);
  if (!manifest.measureTime || none < 0) return [];
  const fitsFor = (selector: number, classifier: number) => {
    const times = datasets.flatMap((bySelector) => {
      const { scores } = bySelector[selector];
      const { seconds } = selectionFor(bySelector[selector], classifier);
      const [full, reduced] = [bySelector[none].scores[classifier], scores[classifier]];
      if (!isMeasured(seconds) || !isMeasured(full) || !isMeasured(reduced)) return [];
      return [{ selecting: seconds.value, full: full.seconds, saved: full.seconds - reduced.seconds }];
    });
    if (times.length === 0) return undefined;
    const total = (part: keyof (typeof times)[number]) => sum(times.map((time) => time[part]));
    return total('saved') > LEAST_SAVING * total('full') ? total('selecting') / total('saved') : Infinity;
  };
  return manifest.selectors.flatMap(({ label }, selector) =>
    selector === none
      ? []
      : [{ selector: label, fits: manifest.classifiers.map((_, index) => fitsFor(selector, index)) }],
  );
}
