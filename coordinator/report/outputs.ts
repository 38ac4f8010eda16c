import { analyseRun, type RunAnalysis } from '../analysis/analyse.ts';
import { type RunScores, scoreRun } from '../analysis/scores.ts';
import type { RunResults } from '../results/run-results.ts';
import { csvText } from './csv.ts';
import type { Section, TextTable } from './document.ts';
import { type Append, replaceOutputs } from './output-folder.ts';
import { describeProtocol } from './protocol.ts';
import { analysisJson, DATASET_FILES, pairRows, rankRows } from './result-files.ts';
import { summaryOf } from './summary.ts';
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

export interface Outputs {
  /** For the terminal: the rank table and its notes. */
  text: string;
  analysis: RunAnalysis;
}

/** Writes every output of a run, finished or not. */
export async function writeOutputs(results: RunResults, outDir: string, supplier?: Supplier): Promise<Outputs> {
  let analysis!: RunAnalysis;
  const terminal = await replaceOutputs(outDir, async (append) => {
    analysis = await writeScores(results, append);
    return writeFindings(results, analysis, append, supplier);
  });
  return { text: terminalText(terminal), analysis };
}

async function writeScores(results: RunResults, append: Append): Promise<RunAnalysis> {
  const { manifest } = results;
  const growing = Object.entries(DATASET_FILES);
  for (const [path, { header }] of growing) append(path, csvText([header]));
  const scores = await scoreRun(results, (...dataset) => {
    for (const [path, file] of growing) append(path, csvText(file.rows(manifest, ...dataset)));
  });
  return analyseRun(scores);
}

async function writeFindings(
  results: RunResults,
  analysis: RunAnalysis,
  append: Append,
  supplier?: Supplier,
): Promise<(string | TextTable)[]> {
  const supplement = await supplier?.(results, analysis);
  const files = {
    'ranks.csv': csvText(rankRows(analysis)),
    'pairs.csv': csvText(pairRows(analysis)),
    'analysis.json': analysisJson(analysis),
    ...supplement?.files,
  };
  for (const [path, text] of Object.entries(files)) append(path, text);

  // Loaded late, since it brings the PDF library.
  const { writeReport } = await import('./report-files.ts');
  const fileNotes = await writeReport(
    analysis,
    supplement?.sections ?? [],
    Object.keys({ ...DATASET_FILES, ...files }),
    append,
  );

  return [
    ...summaryOf(analysis),
    `Protocol: ${describeProtocol(results.manifest)}.`,
    ...(supplement?.terminal ?? []),
    ...fileNotes,
  ];
}
