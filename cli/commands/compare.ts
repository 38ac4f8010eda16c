import type { Command } from 'commander';
import type { CompareFileOptions } from '../../api/compare.ts';
import { TEST_SETTINGS } from '../../shared/study/analysis-settings.ts';
import { withAnalysisOptions } from '../analysis-options.ts';
import { withFlagNames } from '../flag-names.ts';
import { positiveNumber } from '../options.ts';
import { withTableOptions } from '../read-options.ts';

async function compare(file: string, flags: CompareFileOptions & { json?: boolean }): Promise<void> {
  const { compareFile } = await import('../../api/compare.ts');
  const { comparison, text, caveats, notes } = await compareFile(file, flags);
  for (const note of [...notes.map(withFlagNames), ...(flags.json ? caveats : [])]) console.error(`note: ${note}`);
  process.stdout.write(flags.json ? `${JSON.stringify(comparison, null, 2)}\n` : text);
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('rank and test any table of scores')
    .argument('<scores>', 'CSV or xlsx: a row per dataset, its name first, then a column per method')
    .option('--lower-is-better', 'for errors, losses and times');
  withAnalysisOptions(command, TEST_SETTINGS)
    .option(
      '--rope <width>',
      'add the Bayesian test against the baseline; smaller differences count as equal',
      positiveNumber,
    )
    .option('--json', 'print every number as JSON')
    .option('--out <dir>', 'also write a page, LaTeX and Markdown tables, and figures');
  withTableOptions(command).action(compare);
}
