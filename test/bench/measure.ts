import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { randomStream } from '../../shared/numeric/random.ts';
import { packageFile } from '../../shared/package-files.ts';
import { scratchFolder } from '../support/cli.ts';
import { referencePath } from '../support/reference.ts';

const scratch = scratchFolder();
process.on('exit', scratch.remove);
let paths = 0;

/** A path that nothing has used yet. */
export function freshPath(name) {
  return join(scratch.path, `${paths++}-${name}`);
}

export function keelFile(name) {
  return referencePath(`data/keel/${name}.dat.gz`);
}

/** The wall time of a whole process, which must succeed. */
export function timeProcess(program, args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}`);
  return { seconds: (performance.now() - start) / 1_000, stdout };
}

/** Also the process's CPU seconds and peak memory, which it writes down as it exits. */
export function timeNode(args) {
  const [hook, usageFile] = [freshPath('usage.mjs'), freshPath('usage.json')];
  writeFileSync(
    hook,
    `import { writeFileSync } from 'node:fs';
     process.on('exit', () => writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`,
  );
  const timing = timeProcess(process.execPath, ['--import', pathToFileURL(hook).href, ...args]);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, 'utf8'));
  return { ...timing, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1_024 };
}

export function timeCli(...args) {
  return timeNode([packageFile('dist/cli.js'), ...args]);
}

/** The run of median time. */
export function median(runs, measure) {
  return Array.from({ length: runs }, measure).sort((a, b) => a.seconds - b.seconds)[runs >> 1];
}

/** A CSV file of two Gaussian classes that overlap, so that about one row in ten lies on the wrong side. */
export function noisyCsv(rows, columns) {
  const random = randomStream({ seed: 1 }, 'data');
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.uniform())) * Math.cos(2 * Math.PI * random.uniform());
  const names = Array.from({ length: columns }, (_, column) => `x${column}`);
  const lines = Array.from({ length: rows }, () => {
    const label = random.below(2);
    return [...names.map(() => (normal() + (2.56 * label) / Math.sqrt(columns)).toFixed(6)), 'ab'[label]].join();
  });
  const path = freshPath('noisy.csv');
  writeFileSync(path, `${[...names, 'class'].join()}\n${lines.join('\n')}\n`);
  return path;
}

/** Markdown, as the performance page holds it. */
export function printTable(title, rows) {
  const shown = (value) => (typeof value === 'number' ? String(Number(value.toPrecision(3))) : (value ?? ''));
  const line = (cells) => `| ${cells.map(shown).join(' | ')} |`;
  const columns = Object.keys(rows[0]);
  const body = rows.map((row) => line(columns.map((column) => row[column])));
  console.log([`\n## ${title}\n`, line(columns), line(columns.map(() => '---')), ...body].join('\n'));
}
