import { counted } from '../../shared/wording.ts';
import type { Analysis } from '../analysis/analyse.ts';
import type { Block, Section } from './document.ts';
import { findings, leadingMeasure } from './findings.ts';
import { capitalised } from './format.ts';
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

/** The results, from the findings down to the failures. */
export async function resultSections(analysis: Analysis): Promise<Section[]> {
  const settings = analysis.manifest.analysis;
  const section = (title: string, blocks: Block[]): Section => ({ kind: 'section', title, blocks });
  const notes = caveats(analysis).filter((note) => note !== partialNotice(analysis));
  const sections = [section('Findings', [...findings(analysis), ...notes]), section('Ranks', [rankTable(analysis)])];

  const leading = leadingMeasure(analysis);
  if (leading) {
    const { blocks } = await measureSection(leading, settings, true);
    sections.push(section(leading.kind === 'overall' ? capitalised(leading.name) : leading.name, blocks));
  }
  const others = analysis.measures.filter((measure) => measure !== leading && measure.order.length > 0);
  const classifiers = others.filter(({ kind }) => kind === 'classifier');
  const details: Block[] = [];
  if (classifiers.length > MAX_CLASSIFIERS_DRAWN) {
    details.push(
      `Figures are drawn for the first ${MAX_CLASSIFIERS_DRAWN} classifiers. Choose others with report --classifiers.`,
    );
  }
  for (const [place, measure] of [...classifiers, ...others.filter(({ kind }) => kind !== 'classifier')].entries()) {
    details.push({ ...(await measureSection(measure, settings, place < MAX_CLASSIFIERS_DRAWN)), folded: true });
  }
  if (details.length > 0) sections.push(section('Each measure', details));
  if (analysis.failures.length > 0) sections.push(section('Failures', failureBlocks(analysis)));
  return sections;
}
