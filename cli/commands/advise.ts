import type { Command } from 'commander';
import type { AdviseOptions } from '../../api/advise.ts';
import { copiesOption, threadsOption } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface AdviseFlags extends ReadFlags, AdviseOptions {
  json?: boolean;
  metaSet?: string;
  verify?: boolean;
}

async function adviseOn(location: string, flags: AdviseFlags): Promise<void> {
  const { advise, loadMetaSet, verifyAdvice } = await import('../../api/advise.ts');
  const metaSet = await loadMetaSet(flags.metaSet);
  const { table } = await readWithFlags(location, flags);
  let advice = await advise(location, table, metaSet, flags, (note) => console.error(`note: ${note}`));
  if (flags.verify) {
    const [{ withWatcher }, { createLog }] = await Promise.all([import('../at-terminal.ts'), import('../logger.ts')]);
    advice = await withWatcher(createLog({ quiet: true }), 'Nothing is kept.', (watcher) =>
      verifyAdvice(advice, table, metaSet, flags, watcher),
    );
  }
  if (flags.json) return console.log(JSON.stringify(advice, undefined, 2));
  const { adviceText } = await import('../../coordinator/meta-learning/advice/advice-text.ts');
  process.stdout.write(adviceText(advice));
}

export function addAdviseCommand(program: Command): void {
  const command = program
    .command('advise')
    .description('estimate the accuracy of knn, svm, random-forest and boosting on a dataset, without their sweep')
    .argument('<file>', 'a data file or a catalogue name')
    .option('--json', 'print JSON')
    .option('--meta-set <file>', "estimate from your own meta-set, which 'protosift meta-set' writes")
    .option('--verify', 'also run the real sweep, and show both')
    .addOption(copiesOption())
    .addOption(threadsOption());
  withReadOptions(command).action(adviseOn);
}
