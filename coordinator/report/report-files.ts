import { counted } from '../../shared/wording.ts';
import type { RunAnalysis } from '../analysis/analyse.ts';
import type { Section } from './document.ts';
import { writeExhibits } from './exhibits.ts';
import { htmlPage } from './html.ts';
import { methodsSection } from './methods-section.ts';
import { noiseSections } from './noise-section.ts';
import { partialNotice } from './notes.ts';
import type { Append } from './output-folder.ts';
import { describeProtocol } from './protocol.ts';
import { resultSections } from './sections.ts';

/**
 * Writes report.html with its tables, figures and references, and gives what the user must know about the files.
 * `dataFiles` are the outputs that stand beside it.
 */
export async function writeReport(
  analysis: RunAnalysis,
  further: Section[],
  dataFiles: string[],
  append: Append,
): Promise<string[]> {
  const { manifest } = analysis;
  const [findings, ...results] = noiseSections(analysis, resultSections);
  const methods = methodsSection(analysis);
  const sections = [findings, ...further, ...results, methods.section];
  const sizes = [
    counted(analysis.levels[0].datasets.length, 'dataset'),
    counted(manifest.selectors.length, 'selector'),
    counted(manifest.classifiers.length, 'classifier'),
  ];
  const subtitle = `${sizes.join(', ')}; ${describeProtocol(manifest)}.`;
  const page = { title: manifest.name, subtitle, warning: partialNotice(analysis), sections };
  const notes = await writeExhibits(page, append);
  sections.push({
    kind: 'section',
    title: 'Files',
    blocks: [{ kind: 'files', paths: [...dataFiles, 'protosift.bib'] }, ...notes],
  });
  append('report.html', htmlPage(page));
  append('protosift.bib', methods.bibliography);
  return notes;
}
