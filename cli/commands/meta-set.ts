import type { Command } from 'commander';
import { refuseToReplace } from '../../api/outputs/output-files.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { collect } from '../options.ts';

async function writeMetaSet(folder: string, { out, family = [] }: { out: string; family?: string[] }): Promise<void> {
  const [
    { openRunFolder, readOrigin },
    { buildMetaSet },
    { metaSetText },
    { describeValidation, validate },
    { terminalText },
  ] = await Promise.all([
    import('../../coordinator/results/run-folder.ts'),
    import('../../coordinator/meta-learning/advice/build-meta-set.ts'),
    import('../../coordinator/meta-learning/advice/meta-set-file.ts'),
    import('../../coordinator/meta-learning/advice/validation.ts'),
    import('../../coordinator/report/terminal.ts'),
  ]);
  const { file: study } = readOrigin(folder);
  refuseToReplace(study ? [study] : [], out);
  const kin = family.map((names) => names.split(','));
  const metaSet = await buildMetaSet(await openRunFolder(folder), kin);
  writeAtomically(out, metaSetText(metaSet));
  console.error(`wrote ${out}`);
  process.stdout.write(terminalText(describeValidation(metaSet, validate(metaSet))));
}

export function addMetaSetCommand(program: Command): void {
  program
    .command('meta-set')
    .description("turn a finished run into a meta-set for 'advise', and validate it")
    .argument('<dir>', 'the output folder of the built-in study meta-set, or of one like it')
    .requiredOption('--out <file>', 'the JSON file to write')
    .option('--family <datasets>', 'related datasets, with commas between; give it once for each family', collect)
    .action(writeMetaSet);
}
