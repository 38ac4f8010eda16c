import { analyse } from '../analysis/analyse.ts';
import { type RunScores, scoreRun } from '../analysis/scores.ts';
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

type Supplier = (results: RunResults, scores: RunScores) => Promise<Supplement>;

/** Writes every output of a run, finished or not, and gives the text for the terminal. */
export async function writeOutputs(results: RunResults, outDir: string, supplier?: Supplier): Promise<string> {
  return terminalText(await replaceOutputs(outDir, (append) => writeAll(results, append, supplier)));
}

async function writeAll(results: RunResults, append: Append, supplier?: Supplier): Promise<(string | TextTable)[]> {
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

  const supplement = await supplier?.(results, scores);
  for (const [path, text] of Object.entries(supplement?.files ?? {})) append(path, text);

  // Loaded late, since it brings the PDF library.
  const { writeReport } = await import('./report-files.ts');
  const fileNotes = await writeReport(analysis, supplement?.sections ?? [], append);

  return [
    rankTable(analysis),
    ...caveats(analysis),
    `Protocol: ${describeProtocol(manifest)}.`,
    ...(supplement?.terminal ?? []),
    ...fileNotes,
  ];
}
