import { type Command, InvalidArgumentError, Option } from 'commander';

function level(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('It must be above 0 and below 1.');
}

/** The settings of a study's `analysis` that apply to any table of scores. */
export function withAnalysisOptions(command: Command): Command {
  return command
    .option('--baseline <name>', 'the method that the others are tested against')
    .option('--alpha <level>', 'the significance level', level)
    .addOption(new Option('--correction <name>', 'for testing many pairs').choices(['holm', 'none']))
    .addOption(new Option('--best-rank <end>', 'which rank the best method gets').choices(['lowest', 'highest']))
    .addOption(
      new Option('--marks <style>', '"paper" tests + one-sided and leaves - blank').choices(['two-sided', 'paper']),
    );
}
