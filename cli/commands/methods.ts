import type { Command } from 'commander';

async function showMethods(name: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const { findMethod } = await import('../../shared/methods/method.ts');
  const { listedMethods, describeMethod, overview } = await import('../method-tables.ts');
  const method = name === undefined ? undefined : findMethod('method', listedMethods, name);
  if (json) return console.log(JSON.stringify(method ?? listedMethods, null, 2));

  const { terminalText } = await import('../../coordinator/report/terminal.ts');
  process.stdout.write(terminalText(method ? describeMethod(method) : overview()));
}

export function addMethodsCommand(program: Command): void {
  program
    .command('methods')
    .description('list the selectors, wrappers and classifiers, or describe one')
    .argument('[name]', 'the one to describe')
    .option('--json', 'print JSON')
    .action(showMethods);
}
