import { quoted } from '../../../shared/wording.ts';
import type { TextTable } from '../../report/document.ts';
import { listed, points } from '../../report/format.ts';
import { terminalText } from '../../report/terminal.ts';
import { TIE } from '../../statistics/ranks.ts';
import type { Advice, AdvisedClassifier } from './advise.ts';

function ranking([best, ...others]: AdvisedClassifier[]): string[] {
  if (others.length === 0) return [];
  const rivals = others.map(({ name }) => name).filter((name) => best.tiedWith.includes(name));
  if (rivals.length === 0) return [`${best.name} is likely the most accurate.`];
  const behind = others.map(({ name }) => name).filter((name) => !rivals.includes(name));
  const rest = behind.length > 0 ? ` It is likely ahead of ${listed(behind)}.` : '';
  return [`${best.name} cannot be told apart from ${listed(rivals)}.${rest}`];
}

function rowOf({ name, accuracy, low, high, actual }: AdvisedClassifier): string[] {
  const estimate = [name, points(accuracy, 1), `${points(low, 1)} to ${points(high, 1)}`];
  if (actual === undefined) return estimate;
  return [...estimate, points(actual, 1), low - TIE <= actual && actual <= high + TIE ? 'inside' : 'outside'];
}

function majorityText({ classifiers, majority: { label, rate } }: Advice): string {
  const isBeaten = classifiers.some(({ low }) => low > rate);
  return `Always predicting the majority class, ${quoted(label)}, scores ${points(rate, 1)}%.${isBeaten ? '' : ' No classifier is clearly better.'}`;
}

export function adviceText(advice: Advice): string {
  const { classifiers, confidence, estimates, unlike } = advice;
  const isVerified = classifiers[0].actual !== undefined;
  const table: TextTable = {
    kind: 'table',
    caption: 'Estimated accuracy (%), best first.',
    columns: [
      { title: 'classifier', isText: true },
      { title: 'estimate' },
      { title: `${points(confidence, 0)}% interval` },
      ...(isVerified ? [{ title: 'real sweep' }, { title: '', isText: true }] : []),
    ],
    rows: classifiers.map(rowOf),
  };
  const warning = `This dataset is unlike anything in the meta-set, so the intervals may not hold: ${unlike.join('; ')}.`;
  return terminalText([
    table,
    ...ranking(classifiers),
    majorityText(advice),
    ...(unlike.length > 0 ? [warning] : []),
    `This estimates ${estimates}.${isVerified ? '' : ' --verify runs that sweep.'}`,
    'Next, "protosift shrink" finds the smallest training set that serves, and "protosift suspects" the labels in doubt.',
  ]);
}
