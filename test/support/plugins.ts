import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { runCli } from './cli.ts';
import { dataFolder } from './data-files.ts';

/** A folder for plug-ins, and a way to run a small study of them on Iris there. */
export function pluginFolder() {
  const { path, write } = dataFolder();
  const cli = (...args) => runCli(args, { cwd: path });
  const writeStudy = (name, selectors, classifiers = ['1nn']) => {
    write(
      `${name}.yaml`,
      `datasets: [builtin:iris]\nfolds: 2\nselectors: [${selectors}]\nclassifiers: [${classifiers}]\n`,
    );
    return `${name}.yaml`;
  };
  /** `scores` holds the rows of scores.csv under `selector/classifier`. */
  const run = async (study, ...flags) => {
    const ended = await cli('run', study, '--threads', '1', '--out', `${study}.out`, ...flags);
    if (!existsSync(join(path, `${study}.out`, 'scores.csv'))) return ended;
    const csv = readFileSync(join(path, `${study}.out`, 'scores.csv'), 'utf8');
    const rows = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
    return { ...ended, scores: Object.fromEntries(rows.map((row) => [`${row.selector}/${row.classifier}`, row])) };
  };
  return { path, write, cli, writeStudy, run };
}
