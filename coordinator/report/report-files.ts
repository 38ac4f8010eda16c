import { counted } from '../../shared/wording.ts';
import type { Analysis } from '../analysis/analyse.ts';
import type { Section } from './document.ts';
import { writeExhibits } from './exhibits.ts';
import { htmlPage } from './html.ts';
import { methodsSection } from './methods-section.ts';
import { describeProtocol, partialNotice } from './notes.ts';
import type { Append } from './output-folder.ts';
import { resultSections } from './sections.ts';

/** Writes report.html with its tables, figures and references, and gives what the user must know about the files. */
export async function writeReport(analysis: Analysis, further: Section[], append: Append): Promise<string[]> {
  const { manifest } = analysis;
  const [findings, ...results] = await resultSections(analysis);
  const methods = methodsSection(analysis);
  const sections = [findings, ...further, ...results, methods.section];
  const notes = writeExhibits(sections, append, partialNotice(analysis));
  if (notes.length > 0) sections.push({ kind: 'section', title: 'About the files', blocks: notes });

  const sizes = [
    counted(manifest.datasets.length, 'dataset'),
    counted(manifest.selectors.length, 'selector'),
    counted(manifest.classifiers.length, 'classifier'),
  ];
  const subtitle = `${sizes.join(', ')}; ${describeProtocol(manifest)}.`;
  append('report.html', htmlPage({ title: manifest.name, subtitle, warning: partialNotice(analysis), sections }));
  append('protosift.bib', methods.bibliography);
  return notes;
}
