import { analyse } from '../analysis/analyse.ts';
import { scoreRun } from '../analysis/scores.ts';
import type { RunResults } from '../results/run-results.ts';
import { csvText } from './csv.ts';
import type { Section, TextTable } from './document.ts';
import { caveats, describeProtocol } from './notes.ts';
import { type Append, replaceOutputs } from './output-folder.ts';
import { rankTable } from './rank-table.ts';
import { analysisJson, DATASET_FILES, pairRows, rankRows } from './result-files.ts';
import { terminalText } from './terminal.ts';

/** What a further analysis of the run adds to the outputs. */
export interface Supplement {
  /** Text by file name. */
  files: Record<string, string>;
  /** For report.html. Their figures and named tables become files too. */
  sections: Section[];
  terminal: (string | TextTable)[];
}

/** Writes every output of a run, finished or not, and gives the text for the terminal. */
export function writeOutputs(results: RunResults, outDir: string): Promise<string> {
  return replaceOutputs(outDir, (append) => writeAll(results, append));
}

async function writeAll(results: RunResults, append: Append): Promise<string> {
  const { manifest } = results;
  const growing = Object.entries(DATASET_FILES);
  for (const [path, { header }] of growing) append(path, csvText([header]));
  const scores = await scoreRun(results, (...dataset) => {
    for (const [path, file] of growing) append(path, csvText(file.rows(manifest, ...dataset)));
  });
  const analysis = analyse(scores);
  append('ranks.csv', csvText(rankRows(analysis)));
  append('pairs.csv', csvText(pairRows(analysis)));
  append('analysis.json', analysisJson(analysis));

  const supplements: Supplement[] = manifest.meta
    ? [await (await import('../meta-learning/supplement.ts')).metaSupplement(results, scores)]
    : [];
  for (const { files } of supplements) for (const [path, text] of Object.entries(files)) append(path, text);

  // Loaded late, since it brings the chart and PDF libraries.
  const { writeReport } = await import('./report-files.ts');
  const fileNotes = await writeReport(
    analysis,
    supplements.flatMap(({ sections }) => sections),
    append,
  );

  return terminalText([
    rankTable(analysis),
    ...caveats(analysis),
    `Protocol: ${describeProtocol(manifest)}.`,
    ...supplements.flatMap(({ terminal }) => terminal),
    ...fileNotes,
  ]);
}
