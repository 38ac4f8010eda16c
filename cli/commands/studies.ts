import type { Command } from 'commander';

async function show(name?: string): Promise<void> {
  const [{ readFileSync }, { BUILT_IN_STUDIES, builtInStudyFile }] = await Promise.all([
    import('node:fs'),
    import('../../coordinator/study/built-in.ts'),
  ]);
  process.stdout.write(name === undefined ? `${BUILT_IN_STUDIES.join('\n')}\n` : readFileSync(builtInStudyFile(name)));
}

export function addStudiesCommand(program: Command): void {
  program
    .command('studies')
    .description('list the built-in studies, or print one to copy and edit')
    .argument('[name]')
    .action(show);
}
