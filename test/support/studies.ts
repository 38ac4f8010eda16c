import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { resolveStudy } from '../../coordinator/study/resolve.ts';
import { studyFromValue } from '../../coordinator/study/study-source.ts';
import { silentLog } from '../../shared/log.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { RunLayout } from '../../shared/study/layout.ts';

/** Three overlapping classes, with two numeric columns (one with gaps) and a nominal one. */
export function sampleCsv(rows, seed) {
  const random = randomStream({ seed }, 'data');
  const lines = Array.from({ length: rows }, (_, row) => {
    const label = row % 3;
    const near = () => (label + 2 * random.uniform()).toFixed(4);
    const colour = ['red', 'green', 'blue', 'grey'][label + random.below(2)];
    return [near(), row % 17 === 5 ? '' : near(), colour, 'abc'[label]].join(',');
  });
  return `x,y,colour,class\n${lines.join('\n')}\n`;
}

export const SMALL_STUDY = {
  name: 'small',
  datasets: ['first.csv', 'second.csv'],
  selectors: ['none', 'enn', { method: 'random', keep: 0.3 }],
  classifiers: ['naive-bayes', { method: 'knn', k: [1, 5] }],
  folds: 3,
};

/** Writes a study and its two data files, and gives the study's path. */
export function writeStudy(folder, changes = {}, rows = 60) {
  writeFileSync(join(folder, 'first.csv'), sampleCsv(rows, 1));
  writeFileSync(join(folder, 'second.csv'), sampleCsv(rows, 2));
  writeFileSync(join(folder, 'study.yaml'), stringify({ ...SMALL_STUDY, ...changes }));
  return join(folder, 'study.yaml');
}

/** A resolved study on iris, with its layout. */
export async function resolved(changes = {}) {
  const study = await resolveStudy(
    studyFromValue({ ...SMALL_STUDY, datasets: ['builtin:iris'], ...changes }),
    {},
    silentLog,
  );
  return { ...study, layout: new RunLayout(study.manifest) };
}

export function scoresIn(out) {
  return readFileSync(join(out, 'scores.csv'), 'utf8');
}

/** The counts in the line that a run logs at its launch. */
export function launchCounts(stderr) {
  const [, results, stored, missing] = /(\d+) results, (\d+) already stored, (\d+) to compute/.exec(stderr).map(Number);
  return { results, stored, missing };
}
