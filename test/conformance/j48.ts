import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/cli.ts';

function arffOf({ x, y, columns, classCount }) {
  const numbers = Array.from({ length: columns }, (_, column) => `@attribute x${column} numeric`);
  const rows = [...y].map((label, row) => [...x.subarray(row * columns, (row + 1) * columns), label].join());
  const classes = `@attribute class {${[...Array(classCount).keys()]}}`;
  return ['@relation fold', ...numbers, classes, '@data', ...rows].join('\n');
}

/** Weka's J48 with its defaults on each `{train, test}`, in one JVM: `{predicted, ms}`. Needs a JDK. */
export function runJ48(wekaJar, folds) {
  const scratch = scratchFolder();
  try {
    const paths = folds
      .flatMap(({ train, test }) => [train, test])
      .map((points, place) => {
        const path = join(scratch.path, `${place}.arff`);
        writeFileSync(path, arffOf(points));
        return path;
      });
    const args = ['-cp', wekaJar, join(import.meta.dirname, 'J48Folds.java'), ...paths];
    const lines = execFileSync('java', args, { encoding: 'utf8', maxBuffer: Infinity }).trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  } finally {
    scratch.remove();
  }
}
