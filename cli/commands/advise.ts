import type { Command } from 'commander';
import { InputError } from '../../shared/errors.ts';
import { threadsOption } from '../options.ts';
import { type ReadFlags, readWithFlags, withReadOptions } from '../read-options.ts';

interface AdviseFlags extends ReadFlags {
  json?: boolean;
  metaSet?: string;
  verify?: boolean;
  threads?: number;
}

async function adviseOn(location: string, flags: AdviseFlags): Promise<void> {
  const { advise } = await import('../../coordinator/meta-learning/advice/advise.ts');
  const metaSet =
    flags.metaSet === undefined
      ? (await import('../../coordinator/meta-learning/advice/meta-set.ts')).shippedMetaSet()
      : (await import('../../coordinator/meta-learning/advice/meta-set-file.ts')).readMetaSet(flags.metaSet);
  const { table } = await readWithFlags(location, flags);
  const advice = await advise(table, metaSet).catch((error) => {
    throw error instanceof InputError ? new InputError(error.message, { file: location }) : error;
  });
  if (flags.verify) {
    const { sweptAccuracies } = await import('../verify-advice.ts');
    const accuracies = await sweptAccuracies(location, flags, metaSet);
    for (const classifier of advice.classifiers) classifier.actual = accuracies.get(classifier.name);
  }
  if (flags.json) return console.log(JSON.stringify(advice, undefined, 2));
  const { adviceText } = await import('../../coordinator/meta-learning/advice/advice-text.ts');
  process.stdout.write(adviceText(advice));
}

export function addAdviseCommand(program: Command): void {
  const command = program
    .command('advise')
    .description('estimate the accuracy of knn, svm and random-forest on a dataset, without their sweep')
    .argument('<file>', 'a data file or a catalogue name')
    .option('--json', 'print JSON')
    .option('--meta-set <file>', "estimate from your own meta-set, which 'protosift meta-set' writes")
    .option('--verify', 'also run the real sweep, and show both')
    .addOption(threadsOption());
  withReadOptions(command).action(adviseOn);
}
