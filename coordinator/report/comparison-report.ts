import { counted } from '../../shared/wording.ts';
import type { Comparison } from '../analysis/compare.ts';
import type { TextTable } from './document.ts';
import { fixed, listed, signed } from './format.ts';
import { marksLegend } from './notes.ts';
import { type Append, replaceOutputs } from './output-folder.ts';
import { rankDirection } from './rank-table.ts';
import { type NumberFormat, omnibusSentence, pairsTable, standingRows } from './ranking-blocks.ts';
import { terminalText } from './terminal.ts';

/** The scores' unit is unknown, so the largest mean decides how many decimals make `digits` digits. */
function formatFor({ standings }: Comparison, digits: number): NumberFormat {
  const largest = Math.max(...standings.map(({ mean }) => Math.abs(mean))) || 1;
  const decimals = Math.max(0, Math.min(20, digits - Math.ceil(Math.log10(largest))));
  return (value) => fixed(value, decimals);
}

export function comparisonNotes({ leftOut, order, pairs, datasets, settings }: Comparison): string[] {
  const isUntestable = pairs.length > 0 && pairs.every(({ verdict }) => verdict === 'untestable');
  return [
    ...leftOut.map(({ kind, name, reason }) => `Left out: ${kind} ${name} (${reason}).`),
    settings.baseline !== undefined && !order.includes(settings.baseline)
      ? 'The baseline is left out, so nothing is marked.'
      : '',
    isUntestable
      ? `With ${counted(datasets.length, 'dataset')}, no pair could differ significantly, whatever the scores: hence n/a.`
      : '',
    pairs.length === 0 ? 'There are too many methods to test all pairs. Name a baseline, or compare fewer.' : '',
  ].filter(Boolean);
}

function comparisonBlocks(comparison: Comparison): (string | TextTable)[] {
  const { settings, datasets, groups, pairs } = comparison;
  const format = formatFor(comparison, 4);
  const caption = [
    `Mean rank (${rankDirection(settings)}) and mean score (${settings.lowerIsBetter ? 'lower' : 'higher'} is better) over ${counted(datasets.length, 'dataset')}.`,
    marksLegend([comparison], settings),
    settings.rope === undefined
      ? ''
      : `Probability: that the typical outcome is a gain of more than ${settings.rope}, a difference within that, or a loss of more.`,
  ];
  const joined = groups.slice(0, 20).map((group) => listed(group));
  return [
    {
      kind: 'table',
      name: 'ranks',
      caption: caption.filter(Boolean).join(' '),
      ...standingRows(comparison, 'method', format, settings.baseline),
    },
    omnibusSentence(comparison, settings),
    ...(joined.length > 0
      ? [`Nemenyi's test cannot tell apart: ${joined.join('; ')}${groups.length > joined.length ? '; ...' : '.'}`]
      : []),
    ...comparisonNotes(comparison),
    ...(pairs.length > 0 ? [{ ...pairsTable(comparison, settings, format), name: 'pairs' }] : []),
  ];
}

export function comparisonText(comparison: Comparison): string {
  return terminalText(comparisonBlocks(comparison));
}

/** Writes the tables, the figures and a page that holds them, and gives what the user must know about the files. */
export async function writeComparison(comparison: Comparison, subject: string, outDir: string): Promise<string[]> {
  const [{ rankingFigures }, { writeExhibits }, { htmlPage }] = await Promise.all([
    import('./ranking-figures.ts'),
    import('./exhibits.ts'),
    import('./html.ts'),
  ]);
  const format = formatFor(comparison, 3);
  const differences = { unit: 'mean score', text: (difference: number) => signed(format(difference)) };
  const figures = rankingFigures({ name: subject, title: subject }, comparison, comparison.settings, differences);
  const sections = [
    { kind: 'section' as const, title: 'Ranks', blocks: comparisonBlocks(comparison) },
    { kind: 'section' as const, title: 'Figures', blocks: figures },
  ];
  const subtitle = `${counted(comparison.order.length, 'method')} on ${counted(comparison.datasets.length, 'dataset')}`;
  const write = async (append: Append) => {
    const page = { title: subject, subtitle, warning: '', sections };
    const notes = await writeExhibits(page, append);
    append('report.html', htmlPage(page));
    return notes;
  };
  return replaceOutputs(outDir, write);
}
