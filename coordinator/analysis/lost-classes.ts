import { isNoSelection } from '../../shared/study/manifest.ts';
import { TIE } from '../statistics/ranks.ts';
import { isMeasured, type RunScores, type SelectorScores, selectionFor } from './scores.ts';

/** A class loses much when its recall falls by this share of what it was, and by at least this much in all. */
export const MUCH_RECALL = { share: 0.25, least: 0.1 };

type Loss =
  | { kind: 'emptied'; classifier: string; folds: number }
  | { kind: 'recall'; classifier: string; from: number; to: number }
  /** Only where the results do not hold the rows of each class, which may then be gone. */
  | { kind: 'never-predicted'; classifier: string };

export type LostClass = Loss & { selector: string; dataset: string; class: string };

function lossesOf(
  own: SelectorScores,
  reference: SelectorScores | undefined,
  label: number,
  classifiers: string[],
): Loss[] {
  const isEverPredicted = own.scores.some((score) => isMeasured(score) && score.predicted[label] > 0);
  return classifiers.flatMap((classifier, index): Loss[] => {
    const { classRows, compression } = selectionFor(own, index);
    if (classRows?.[label].emptiedFolds) return [{ kind: 'emptied', classifier, folds: classRows[label].emptiedFolds }];
    const mayBeGone = !classRows && isMeasured(compression) && compression.value > 0;
    const [score, before] = [own.scores[index], reference?.scores[index]];
    if (!isMeasured(score) || Number.isNaN(score.recalls[label])) return [];
    const to = score.recalls[label];
    const from = before && isMeasured(before) ? before.recalls[label] : to;
    if (from - to >= Math.max(MUCH_RECALL.least, MUCH_RECALL.share * from) - TIE)
      return [{ kind: 'recall', classifier, from, to }];
    return mayBeGone && !isEverPredicted ? [{ kind: 'never-predicted', classifier }] : [];
  });
}

function gravity(loss: Loss): number {
  if (loss.kind === 'emptied') return 1 + loss.folds;
  return loss.kind === 'recall' ? loss.from - loss.to : 0;
}

/** Each class that a selector empties, or whose recall it cuts against no selection or else the baseline. Worst first. */
export function lostClasses({ manifest, datasets }: RunScores): LostClass[] {
  const { selectors, analysis } = manifest;
  const none = selectors.findIndex(isNoSelection);
  const reference = none >= 0 ? none : selectors.findIndex(({ label }) => label === analysis.baseline);
  const classifiers = manifest.classifiers.map(({ label }) => label);
  const lost: LostClass[] = [];
  for (const [index, { name: dataset, classes }] of manifest.datasets.entries()) {
    for (const [selector, own] of datasets[index].entries()) {
      for (const [label, name] of classes.entries()) {
        for (const loss of lossesOf(own, datasets[index][reference], label, classifiers))
          lost.push({ ...loss, selector: selectors[selector].label, dataset, class: name });
      }
    }
  }
  return lost.sort((a, b) => gravity(b) - gravity(a));
}
