import { counted } from '../../shared/wording.ts';
import type { Analysis } from '../analysis/analyse.ts';
import { type Payback, paybacks } from '../analysis/payback.ts';
import { lostClassTable } from './class-notes.ts';
import type { Block, Section, TextTable } from './document.ts';
import { findings, leadingMeasure } from './findings.ts';
import { capitalised, significant } from './format.ts';
import { measureSection } from './measure-section.ts';
import { caveats, partialNotice } from './notes.ts';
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
    .map(([title, table]) => ({ kind: 'section', title, folded: true, blocks: [table] }));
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

/** The results, from the findings down to the failures. */
export function resultSections(analysis: Analysis): Section[] {
  const settings = analysis.manifest.analysis;
  const section = (title: string, blocks: Block[]): Section => ({ kind: 'section', title, blocks });
  const notes = caveats(analysis).filter((note) => note !== partialNotice(analysis));
  const sections = [
    section('Findings', [...findings(analysis), ...notes, ...noteDetails(analysis)]),
    section('Ranks', [rankTable(analysis)]),
  ];

  const leading = leadingMeasure(analysis);
  if (leading) {
    const { blocks } = measureSection(leading, settings, true);
    sections.push(section(leading.kind === 'overall' ? capitalised(leading.title) : leading.title, blocks));
  }
  const others = analysis.measures.filter((measure) => measure !== leading && measure.order.length > 0);
  const classifiers = others.filter(({ kind }) => kind === 'classifier');
  const details: Block[] = [];
  if (classifiers.length > MAX_CLASSIFIERS_DRAWN) {
    details.push(
      `Figures are drawn for the first ${MAX_CLASSIFIERS_DRAWN} classifiers. Choose others with report --classifiers.`,
    );
  }
  for (const [index, measure] of [...classifiers, ...others.filter(({ kind }) => kind !== 'classifier')].entries()) {
    details.push({ ...measureSection(measure, settings, index < MAX_CLASSIFIERS_DRAWN), folded: true });
  }
  if (details.length > 0) sections.push(section('Each measure', details));
  const paying = paybacks(analysis);
  if (paying.length > 0) sections.push(section('When selection pays', [paybackTable(analysis, paying)]));
  if (analysis.failures.length > 0) sections.push(section('Failures', failureBlocks(analysis)));
  return sections;
}
