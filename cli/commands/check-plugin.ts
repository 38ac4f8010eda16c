import { type Command, Option } from 'commander';
import type { CheckOptions } from '../check-plugin.ts';
import { collect, pythonOption } from '../options.ts';

export function addCheckPluginCommand(program: Command): void {
  const about = 'what to test it as (default: a selector, unless it is named classify or can only be a classifier)';
  program
    .command('check-plugin')
    .description('test your own selector or classifier on the cases that every built-in one passes')
    .argument('<plugin>', 'as in ./mine.mjs, ./mine.py:select or imblearn.under_sampling.TomekLinks')
    .addOption(new Option('--as <role>', about).choices(['selector', 'classifier']))
    .option('--set <name=value>', 'a parameter of the plug-in; may be repeated', collect)
    .addOption(pythonOption())
    .action(async (target: string, options: CheckOptions) => {
      const { checkPlugin } = await import('../check-plugin.ts');
      if (!(await checkPlugin(target, options))) process.exitCode = 1;
    });
}
