import { parse } from 'node:path';
import { type CompareOptions, type Comparison, compareScores } from '../coordinator/analysis/compare.ts';
import { readScoreFile } from '../coordinator/analysis/score-file.ts';
import type { ReadOptions } from '../coordinator/datasets/formats/read-options.ts';
import { comparisonNotes, comparisonText, writeComparison } from '../coordinator/report/comparison-report.ts';
import { refuseRunFolder } from './outputs/output-files.ts';

export interface CompareFileOptions extends CompareOptions, ReadOptions {
  /** A folder for a page, tables and figures. */
  out?: string;
}

export interface FileComparison {
  comparison: Comparison;
  /** The tables and sentences, which include the caveats. */
  text: string;
  caveats: string[];
  /** About the files read and written. */
  notes: string[];
}

/** Ranks and tests the scores in a file. */
export async function compareFile(file: string, options: CompareFileOptions): Promise<FileComparison> {
  if (options.out !== undefined) await refuseRunFolder(options.out);
  const { notes, ...scores } = await readScoreFile(file, options);
  const comparison = compareScores(scores, options);
  if (options.out !== undefined) notes.push(...(await writeComparison(comparison, parse(file).name, options.out)));
  return { comparison, text: comparisonText(comparison), caveats: comparisonNotes(comparison), notes };
}
