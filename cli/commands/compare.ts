import { basename } from 'node:path';
import type { Command } from 'commander';
import { refuseRunFolder } from '../../api/output-files.ts';
import type { CompareOptions } from '../../coordinator/analysis/compare.ts';
import type { ReadOptions } from '../../coordinator/datasets/read-options.ts';
import { withAnalysisOptions } from '../analysis-options.ts';
import { positiveNumber } from '../options.ts';
import { rethrowWithFlagNames, withFlagNames, withTableOptions } from '../read-options.ts';

interface CompareFlags extends CompareOptions, ReadOptions {
  json?: boolean;
  out?: string;
}

async function compare(file: string, flags: CompareFlags): Promise<void> {
  const [{ readScoreFile }, { compareScores }, report] = await Promise.all([
    import('../../coordinator/analysis/score-file.ts'),
    import('../../coordinator/analysis/compare.ts'),
    import('../../coordinator/report/comparison-report.ts'),
  ]);
  const scores = await readScoreFile(file, flags).catch(rethrowWithFlagNames);
  const comparison = compareScores(scores, flags);
  const notes = scores.notes.map(withFlagNames);
  if (flags.out !== undefined) {
    await refuseRunFolder(flags.out);
    notes.push(...(await report.writeComparison(comparison, basename(file).replace(/(?<=.)\.\w+$/, ''), flags.out)));
  }
  if (flags.json) notes.push(...report.comparisonNotes(comparison));
  for (const note of notes) console.error(`note: ${note}`);
  process.stdout.write(flags.json ? `${JSON.stringify(comparison, null, 2)}\n` : report.comparisonText(comparison));
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('rank and test any table of scores')
    .argument('<scores>', 'CSV or xlsx: a row per dataset, its name first, then a column per method')
    .option('--lower-is-better', 'for errors, losses and times');
  withAnalysisOptions(command)
    .option(
      '--rope <width>',
      'add the Bayesian test against the baseline; smaller differences count as equal',
      positiveNumber,
    )
    .option('--json', 'print every number as JSON')
    .option('--out <dir>', 'also write a page, LaTeX and Markdown tables, and figures');
  withTableOptions(command).action(compare);
}
