import { counted } from '../../shared/wording.ts';
import type { Analysis, Measure } from '../analysis/analyse.ts';
import { type Payback, paybacks } from '../analysis/payback.ts';
import { lostClassTable } from './class-notes.ts';
import { type Block, folded, type Section, section, type TextTable } from './document.ts';
import { classifierTable, findings, leadingMeasure } from './findings.ts';
import { abridged, capitalised, significant } from './format.ts';
import { leadingFigure, measureBlocks } from './measure-section.ts';
import { caveats } from './notes.ts';
import { profiles } from './profiles.ts';
import { rankTable } from './rank-table.ts';

const MAX_CLASSIFIERS_DRAWN = 12;
const MAX_FAILURES_SHOWN = 200;
const MAX_MESSAGE_LENGTH = 500;

function failureBlocks({ failures }: Analysis): Block[] {
  const titles = ['dataset', 'selector', 'step', 'folds', 'cause', 'message'];
  const shown =
    failures.length > MAX_FAILURES_SHOWN ? ` The first ${MAX_FAILURES_SHOWN} are shown; analysis.json has all.` : '';
  return [
    {
      kind: 'table',
      caption: `${counted(failures.length, 'failure')}. A result with a failed fold is left out, never counted as zero.${shown}`,
      columns: titles.map((title) => ({ title, isText: title !== 'folds' })),
      rows: failures
        .slice(0, MAX_FAILURES_SHOWN)
        .map(({ dataset, selector, step, folds, cause, message }) => [
          dataset,
          selector,
          step,
          String(folds),
          cause,
          message.slice(0, MAX_MESSAGE_LENGTH),
        ]),
    },
  ];
}

function leftOutTable({ manifest, measures }: Analysis): TextTable {
  const rows = [
    ...manifest.leftOut.map(({ name, reason }) => ['the run', `dataset ${name}`, reason]),
    ...measures.flatMap(({ title, leftOut }) =>
      leftOut.map(({ kind, name, reason, fullReason = reason }) => [title, `${kind} ${name}`, fullReason]),
    ),
  ];
  const columns = ['from', 'left out', 'why'].map((title) => ({ title, isText: true }));
  return { kind: 'table', caption: 'Ranks need every selector on every dataset.', columns, rows };
}

/** In full, what the notes only count. */
function noteDetails(analysis: Analysis): Section[] {
  return Object.entries({
    'Every lost class': lostClassTable(analysis),
    'All that is left out': leftOutTable(analysis),
  })
    .filter(([, { rows }]) => rows.length > 0)
    .map(([title, table]) => folded(title, [table]));
}

function paybackTable({ manifest }: Analysis, paying: Payback[]): TextTable {
  const cellOf = (fits: number | undefined) => {
    if (fits === undefined) return '';
    return fits === Infinity
      ? { text: 'never', value: Number.MAX_VALUE }
      : significant(Math.max(1, Math.ceil(fits)), 2);
  };
  return {
    kind: 'table',
    name: 'payback',
    files: ['timings.csv'],
    caption:
      'How many fits it takes for selection to pay: its time, over the time that it saves the classifier. A fit is all that the classifier does in a fold: ' +
      'tuning, training and predicting. These times come from the sweep, where work is shared, so read only the order of magnitude. Never: it saves less than a tenth.',
    columns: [{ title: 'selector', isText: true }, ...manifest.classifiers.map(({ label }) => ({ title: label }))],
    rows: paying.map(({ selector, fits }) => [selector, ...fits.map(cellOf)]),
  };
}

function otherMeasures({ manifest, measures }: Analysis, leading: Measure | undefined): Block[] {
  const others = measures.filter((measure) => measure !== leading && measure.order.length > 0);
  const classifiers = others.filter(({ kind }) => kind === 'classifier');
  const sections = [...classifiers, ...others.filter(({ kind }) => kind !== 'classifier')].map((measure, index) => {
    const withFigures = index < MAX_CLASSIFIERS_DRAWN;
    const figure = withFigures ? leadingFigure(measure, manifest.analysis) : [];
    return folded(measure.title, [...figure, ...measureBlocks(measure, manifest.analysis, withFigures)]);
  });
  const limit = `Figures are drawn for the first ${MAX_CLASSIFIERS_DRAWN} classifiers. Choose others with report --classifiers.`;
  return classifiers.length > MAX_CLASSIFIERS_DRAWN ? [limit, ...sections] : sections;
}

/** The results at one level of noise, from the findings down to the failures. */
export function resultSections(analysis: Analysis): Section[] {
  const settings = analysis.manifest.analysis;
  const leading = leadingMeasure(analysis);
  const notes = abridged((list) => caveats(analysis, list));
  const { headlines, answer, further } = findings(analysis);
  const paying = paybacks(analysis);
  const ranks = section('Ranks', [rankTable(analysis)]);
  const title = leading?.kind === 'overall' ? capitalised(leading.title) : (leading?.title ?? '');
  const main = section(title, leading ? measureBlocks(leading, settings, true) : []);
  const sections = [
    section('Findings', [
      { kind: 'list', items: [...headlines, ...answer] },
      ...(leading ? leadingFigure(leading, settings) : []),
      ...classifierTable(analysis),
      { kind: 'list', items: further },
      ...(notes.length > 0 ? [section('Cautions', [{ kind: 'list', items: notes }, ...noteDetails(analysis)])] : []),
    ]),
    // Budgets are best compared as curves, which the ranks of every single budget would push out of sight.
    ...(leading?.curves?.areMain ? [main, ranks] : [ranks, main]),
    section('Each selector', leading ? profiles(analysis, leading) : []),
    section('Each measure', otherMeasures(analysis, leading)),
    section('When selection pays', paying.length > 0 ? [paybackTable(analysis, paying)] : []),
    section('Failures', analysis.failures.length > 0 ? failureBlocks(analysis) : []),
  ];
  return sections.filter(({ blocks }) => blocks.length > 0);
}
