import { counted, quotedList } from '../../shared/wording.ts';
import type { TextTable } from '../report/document.ts';
import { fixed, metricName, percent, points, significant } from '../report/format.ts';
import { terminalText } from '../report/terminal.ts';
import { sum } from '../statistics/sums.ts';
import type { ShrinkResult } from './result.ts';

/** A class that loses this many points of recall is named, since the means can hide it. */
const NOTABLE_RECALL_LOSS = 10;

function modelOf({ classifier, parameters }: ShrinkResult): string {
  const settings = Object.entries(parameters).map(([name, value]) => `${name}=${value}`);
  return settings.length > 0 ? `${classifier} (${settings.join(', ')})` : classifier;
}

function lossTable({ losses, confidence, positive }: ShrinkResult, caption: string): TextTable {
  const titles = ['metric', 'all rows (%)', 'loss (points)', `${points(confidence, 0)}% interval`];
  return {
    kind: 'table',
    caption,
    columns: titles.map((title, index) => ({ title, isText: index === 0 })),
    rows: losses.map(({ metric, before, loss, low, high }) => [
      metricName({ metric, positive }),
      fixed(before),
      fixed(loss),
      `${fixed(low)} to ${fixed(high)}`,
    ]),
  };
}

function classTable({ classes }: ShrinkResult): TextTable {
  const recall = (value?: number): string => (value === undefined ? '' : fixed(value, 1));
  return {
    kind: 'table',
    caption: 'By class, with recall in percent:',
    columns: ['class', 'rows', 'kept', 'recall before', 'recall after'].map((title, index) => ({
      title,
      isText: index === 0,
    })),
    rows: classes.map(({ label, before, after, recallBefore, recallAfter }) => [
      label,
      `${before}`,
      `${after}`,
      recall(recallBefore),
      recall(recallAfter),
    ]),
  };
}

function remarks({ classes, rows, randomRows, fitSeconds }: ShrinkResult): string[] {
  const hurt = classes
    .filter(({ recallBefore = 0, recallAfter = 0 }) => recallBefore - recallAfter >= NOTABLE_RECALL_LOSS)
    .map(({ label }) => label);
  const random = randomRows
    ? `A random sample would need about ${counted(randomRows, 'row')}, ${fixed(randomRows / rows.length, 1)} times as many.`
    : 'No random sample that was tried does as well.';
  const [before, after] = [fitSeconds?.before, fitSeconds?.after].map((seconds = 0) => significant(seconds, 2));
  return [
    ...(hurt.length > 0
      ? [`warning: recall falls by ${NOTABLE_RECALL_LOSS} points or more for ${quotedList(hurt)}`]
      : []),
    ...(randomRows === rows.length ? [] : [random]),
    `Training and testing a fold takes about ${after} s, against ${before} s with all rows.`,
  ];
}

export function shrinkText(result: ShrinkResult): string {
  const { outcome, rows, classes, selector, maxLoss = 0, compression } = result;
  const total = sum(classes.map(({ before }) => before));
  if (outcome === 'shrunk') {
    const kept = `Kept ${rows.length} of ${total} rows (${percent(1 - compression)}), chosen by ${selector} for ${modelOf(result)}.`;
    return terminalText([lossTable(result, kept), classTable(result), ...remarks(result)]);
  }
  const limit = `${counted(maxLoss, 'point')} for ${modelOf(result)}`;
  const verdict =
    outcome === 'too-few-rows'
      ? `The data is too small to tell whether a smaller set loses at most ${limit}.`
      : `Nothing can be dropped safely: no smaller set was shown to lose at most ${limit}.`;
  return terminalText([
    lossTable(result, `${verdict} All ${total} rows stay. The largest set that was tried gave:`),
    'A higher --max-loss, one --metric, or --rows would give a set.',
  ]);
}
