import type { Command } from 'commander';
import { dataDirOption } from '../options.ts';

interface DatasetsFlags {
  dataDir?: string;
  json?: boolean;
}

async function listDatasets(names: string[], { dataDir, json }: DatasetsFlags): Promise<void> {
  const { demoNames } = await import('../../coordinator/datasets/catalogue/demo.ts');
  const { catalogue } = await import('../../coordinator/datasets/catalogue/entries.ts');
  const { storedPath } = await import('../../coordinator/datasets/catalogue/lookup.ts');
  const { isCatalogueName, loadDataset } = await import('../../coordinator/datasets/load.ts');
  const whereIs = (name: string): string | null =>
    demoNames.includes(name) ? 'built in' : isCatalogueName(name) ? (storedPath(name, dataDir) ?? null) : name;

  const listed = [];
  for (const name of names.length > 0 ? names : demoNames) {
    const { table } = await loadDataset(name, {}, { dataDir, log: console.error });
    listed.push({ name, rows: table.rows, attributes: table.attributes.length, classes: table.classes.length });
  }
  const datasets = [...listed, ...(names.length > 0 ? [] : catalogue)].map(({ name, rows, attributes, classes }) => ({
    name,
    rows,
    attributes,
    classes,
    stored: whereIs(name),
  }));
  if (json) return console.log(JSON.stringify(datasets, null, 2));

  const { terminalText } = await import('../../coordinator/report/terminal.ts');
  const table = {
    kind: 'table' as const,
    caption: 'Name these in a study, or any dataset of OpenML as openml:ID.',
    columns: [
      { title: 'name', isText: true },
      { title: 'rows' },
      { title: 'attributes' },
      { title: 'classes' },
      { title: 'stored', isText: true },
    ],
    rows: datasets.map(({ name, rows, attributes, classes, stored }) => [
      name,
      `${rows}`,
      `${attributes}`,
      `${classes}`,
      stored ?? 'downloaded on first use',
    ]),
  };
  process.stdout.write(terminalText([table]));
}

export function addDatasetsCommand(program: Command): void {
  program
    .command('datasets')
    .description('list the catalogue of datasets')
    .argument('[names...]', 'list only these, and download those that are not stored yet')
    .option('--json', 'print JSON')
    .addOption(dataDirOption())
    .action(listDatasets);
}
