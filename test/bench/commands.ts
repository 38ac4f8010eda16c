import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { selectors } from '../../shared/methods/selectors/registry.ts';
import { packageFile } from '../../shared/package-files.ts';
import { peerPython } from '../support/python.ts';
import { referencePath } from '../support/reference.ts';
import { freshPath, keelFile, median, noisyCsv, printTable, timeCli, timeNode, timeProcess } from './measure.ts';

const select = (file, method) => timeCli('select', file, '--method', method, '--out', freshPath('kept'));

/** In a new process, as a program that imports the library would: the seconds that `timed` takes after `before`. */
export function throughLibrary(before, timed) {
  const script = `
    const protosift = await import(${JSON.stringify(pathToFileURL(packageFile('dist/index.js')).href)});
    ${before};
    const start = performance.now();
    ${timed};
    console.log((performance.now() - start) / 1000);`;
  const usage = timeNode(['--input-type=module', '--eval', script]);
  return { ...usage, seconds: Number(usage.stdout) };
}

const loading = (file) => `const dataset = await protosift.loadDataset(${JSON.stringify(file)})`;

export function everySelector() {
  const rows = selectors.map(({ name }) => {
    const large = select(keelFile('shuttle'), name);
    return {
      selector: name,
      'phoneme, library, s': throughLibrary(loading(keelFile('phoneme')), `await protosift.select(dataset, '${name}')`)
        .seconds,
      'phoneme, command, s': select(keelFile('phoneme'), name).seconds,
      'shuttle, command, s': large.seconds,
      'shuttle, MB': large.megabytes,
    };
  });
  printTable('Selectors on all rows, each in a new process', rows);
}

function pandasSeconds(file) {
  const script = 'import sys, time, pandas; t = time.time(); pandas.read_csv(sys.argv[1]); print(time.time() - t)';
  return Number(timeProcess(peerPython(), ['-c', script, file]).stdout);
}

export function readers() {
  const files = {
    'KEEL, gzipped (iris)': keelFile('iris'),
    'KEEL, gzipped (shuttle)': keelFile('shuttle'),
    'ARFF, gzipped (mfeat-factors)': referencePath('data/uci/mfeat-factors.arff.gz'),
    'CSV, 5,000 x 20': noisyCsv(5_000, 20),
    'CSV, 530,000 x 20': noisyCsv(530_000, 20),
  };
  const rows = Object.entries(files).map(([file, path]) => {
    const { seconds, megabytes } = throughLibrary('', loading(path));
    const pandas = path.endsWith('.csv') ? pandasSeconds(path) : undefined;
    return {
      file,
      'size, MB': statSync(path).size / 1e6,
      'load, s': seconds,
      'peak, MB': megabytes,
      'pandas, s': pandas,
    };
  });
  printTable('Readers, through the library', rows);
}

export function commands() {
  const large = noisyCsv(500_000, 8);
  const out = freshPath('demo');
  timeCli('run', 'demo', '--out', out, '--local');
  const quick = (...args) => median(5, () => timeCli(...args));
  const cases = {
    '--help': quick('--help'),
    methods: quick('methods'),
    datasets: quick('datasets'),
    'run demo --dry-run': quick('run', 'demo', '--dry-run', '--out', out, '--local'),
    'status (demo)': quick('status', out),
    'report (demo)': quick('report', out),
    'advise (phoneme)': quick('advise', keelFile('phoneme')),
    'select enn, 500,000 x 8': select(large, 'enn'),
    'select ib2, 500,000 x 8': select(large, 'ib2'),
  };
  const rows = Object.entries(cases).map(([command, { seconds, megabytes }]) => ({
    command,
    'wall, s': seconds,
    'peak, MB': megabytes,
  }));
  printTable('Commands', rows);
}
