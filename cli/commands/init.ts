import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../shared/errors.ts';
import { counted } from '../../shared/wording.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';

async function init(folder: string, { out }: { out: string }): Promise<void> {
  const { SCHEMA_FILE, starterStudy } = await import('../../coordinator/study/starter-study.ts');
  const { studyJsonSchema } = await import('../../coordinator/study/schema.ts');
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new InputError('there is no such folder', { file: folder });
  if (!/\.ya?ml$/i.test(out)) throw new InputError('the name must end in .yaml', { file: out });
  if (existsSync(out)) throw new InputError('it exists already; name another file with --out', { file: out });

  const { text, datasets, problems } = await starterStudy(folder, dirname(out));
  const schema = join(dirname(out), SCHEMA_FILE);
  if (!existsSync(schema)) writeAtomically(schema, `${JSON.stringify(studyJsonSchema(), null, 2)}\n`);
  writeAtomically(out, text);

  for (const problem of problems) console.error(`left as a comment: ${problem}`);
  const content =
    datasets > 0 ? counted(datasets, 'dataset') : `builtin:iris, since no data file in ${folder} could be read`;
  console.log(`Wrote ${out}, with ${content}. Check its comments, then: protosift run ${out}`);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a commented study for a folder of data files')
    .argument('[folder]', 'where the data files are', '.')
    .option('--out <file>', 'the study file, which must not exist yet', 'study.yaml')
    .action(init);
}
