// Where each selector wins and loses, by dataset and by class.

import { hashValue } from '../../shared/hash.ts';
import { counted } from '../../shared/wording.ts';
import { type Analysis, type Measure, ROPE } from '../analysis/analyse.ts';
import { isMeasured, type Score, type SelectorScores } from '../analysis/scores.ts';
import { difference, TIE } from '../statistics/ranks.ts';
import { mean } from '../statistics/sums.ts';
import type { Block, Cell, Section, TextTable } from './document.ts';
import { metricName, percent, points, signed } from './format.ts';

const MAX_SELECTORS = 200;
/** The rows of each kind that all selectors share, so that a large study's page stays quick to open. */
const MAX_ROWS = 4_000;
const LARGE_CHANGE = 0.05;

/** A dataset or a class, with one selector and with the reference. */
interface Row {
  name: string;
  /** The share of its training rows that the selector removes. */
  removed?: number;
  /** By classifier. */
  reference: number[];
  changes: number[];
}

export function profileId({ noise }: Pick<Measure, 'noise'>, selector: string): string {
  return `selector-${hashValue([noise ?? 0, selector], 10)}`;
}

/** A selector's name, which opens its profile. */
export function selectorCell(level: Pick<Measure, 'noise'>, selector: string): Cell {
  return { text: selector, link: profileId(level, selector) };
}

/** A difference in points, shaded beyond one point. */
export function changeCell(change: number): Cell {
  const text = signed(points(change));
  if (Math.abs(change) <= ROPE + TIE) return { text };
  const kind = change > 0 ? 'gain' : 'loss';
  return { text, shade: Math.abs(change) <= LARGE_CHANGE + TIE ? kind : `large-${kind}` };
}

function rowsOf({ manifest, datasets }: Analysis, measure: Measure, selector: string, reference: string) {
  const indexIn = (specs: { label: string }[], name: string) => specs.findIndex(({ label }) => label === name);
  const classifiers = measure.classifiers.map((name) => indexIn(manifest.classifiers, name));
  const pair = [selector, reference].map((name) => indexIn(manifest.selectors, name));
  const ranked = new Set(measure.datasets);
  const byDataset: Row[] = [];
  const byClass: Row[] = [];
  for (const [dataset, { name, classes }] of manifest.datasets.entries()) {
    if (!ranked.has(name)) continue;
    const [own, other] = pair.map((index) => datasets[dataset][index]);
    const compared = (read: (score: Score) => number) => {
      const valuesOf = ({ scores }: SelectorScores) => classifiers.map((index) => read(scores[index] as Score));
      const before = valuesOf(other);
      return { reference: before, changes: valuesOf(own).map((value, index) => difference(value, before[index])) };
    };
    const removed = isMeasured(own.compression) ? own.compression.value : undefined;
    byDataset.push({ name, removed, ...compared(({ value }) => value) });
    for (const [label, className] of classes.entries()) {
      const rows = own.classRows?.[label];
      const recall = compared(({ recalls }) => recalls[label]);
      const share = rows?.before ? 1 - rows.after / rows.before : undefined;
      if (!recall.reference.some(Number.isNaN))
        byClass.push({ name: `${name}: ${className}`, removed: share, ...recall });
    }
  }
  return { byDataset, byClass };
}

/** From the worst loss to the best gain. Of too many rows, those that change most with some classifier. */
function changeTable(rows: Row[], limit: number, titles: string[], caption: string, file: string): TextTable {
  const largest = ({ changes }: Row) => Math.max(...changes.map(Math.abs));
  const shown = rows.length > limit ? rows.toSorted((a, b) => largest(b) - largest(a)).slice(0, limit) : rows;
  const [subject, reference, ...classifiers] = titles;
  const hasMean = classifiers.length > 1;
  return {
    kind: 'table',
    caption: `${caption}${shown === rows ? '' : ` Shown are the ${limit} of ${rows.length} that change most.`}`,
    files: [file],
    columns: [
      { title: subject, isText: true },
      { title: 'removed' },
      { title: reference },
      ...[...(hasMean ? ['mean'] : []), ...classifiers].map((title) => ({ title, group: 'difference' })),
    ],
    rows: shown
      .toSorted((a, b) => mean(a.changes) - mean(b.changes))
      .map(({ name, removed, reference, changes }) => [
        name,
        removed === undefined ? '' : points(removed),
        points(mean(reference)),
        ...[...(hasMean ? [mean(changes)] : []), ...changes].map(changeCell),
      ]),
  };
}

/** A folded section for each selector of the measure, against the baseline or else the best ranked. */
export function profiles(analysis: Analysis, measure: Measure): Block[] {
  const settings = analysis.manifest.analysis;
  const reference = measure.order.find((name) => name === settings.baseline) ?? measure.order[0];
  const others = measure.order.filter((name) => name !== reference);
  const limit = Math.floor(MAX_ROWS / Math.min(others.length, MAX_SELECTORS));
  const captionOf = (selector: string, quantity: string) =>
    `The rows that ${selector} removes (%), the ${quantity} (%) with ${reference}, and the difference from it in points.`;
  const sections = others.slice(0, MAX_SELECTORS).map((selector): Section => {
    const { byDataset, byClass } = rowsOf(analysis, measure, selector, reference);
    const changes = byDataset.map((row) => difference(mean(row.changes), 0));
    const [ahead, behind] = [1, -1].map((sign) => changes.filter((change) => sign * change > 0).length);
    const removed = measure.tradeOffs.find(({ name }) => name === selector)?.compression ?? 0;
    const titles = (subject: string) => [subject, reference, ...measure.classifiers];
    return {
      kind: 'section',
      id: profileId(measure, selector),
      title: selector,
      summary: `${percent(removed)} removed, ${signed(points(mean(changes)))} points; ahead on ${counted(ahead, 'dataset')}, behind on ${behind}`,
      folded: true,
      blocks: [
        changeTable(byDataset, limit, titles('dataset'), captionOf(selector, metricName(settings)), 'scores.csv'),
        changeTable(byClass, limit, titles('class'), captionOf(selector, "class's recall"), 'classes.csv'),
      ],
    };
  });
  const cut = others.length > MAX_SELECTORS ? ` The best ${MAX_SELECTORS} are shown.` : '';
  const opening = `Where each wins and loses against "${reference}", with ${measure.title}. Its name in a table, or its mark in a figure, leads here.${cut}`;
  return sections.length > 0 ? [opening, ...sections] : [];
}
