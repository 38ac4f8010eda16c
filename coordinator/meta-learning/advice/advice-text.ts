import type { TextTable } from '../../report/document.ts';
import { listed, points } from '../../report/format.ts';
import { terminalText } from '../../report/terminal.ts';
import { TIE } from '../../statistics/ranks.ts';
import type { Advice, AdvisedClassifier } from './advise.ts';

function verdict([best, ...others]: AdvisedClassifier[]): string[] {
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

export function adviceText({ classifiers, confidence, estimates, unlike }: Advice): string {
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
    ...verdict(classifiers),
    ...(unlike.length > 0 ? [warning] : []),
    `This estimates ${estimates}.${isVerified ? '' : ' --verify runs that sweep.'}`,
  ]);
}
