import { readFileSync, writeFileSync } from 'node:fs';
import { randomStream } from '../../shared/numeric/random.ts';
import { runCli, startCli } from '../support/cli.ts';
import { launchCounts } from '../support/studies.ts';
import { until } from '../support/until.ts';
import { freshPath, noisyCsv, printTable, timeCli } from './measure.ts';

function written(name, text) {
  const path = freshPath(name);
  writeFileSync(path, text);
  return path;
}

/** 1,000 classes around their own centres; with `symbols`, a column of so many words that follow the class. */
function manyClassesCsv(rows, symbols) {
  const random = randomStream({ seed: 1 }, 'data');
  const centres = Array.from({ length: 1_000 }, () => Array.from({ length: 8 }, random.uniform));
  const lines = Array.from({ length: rows }, (_, row) => {
    const values = centres[row % 1_000].map((centre) => (centre + 0.3 * random.uniform()).toFixed(4));
    return [...values, ...(symbols ? [`w${row % symbols}`] : []), `c${row % 1_000}`].join();
  });
  return written('classes.csv', `a,b,c,d,e,f,g,h,${symbols ? 'word,' : ''}class\n${lines.join('\n')}\n`);
}

const SHAPES = {
  'SVM grid, 60,000 x 8': () => [noisyCsv(60_000, 8), ['none'], ['svm']],
  '1,000 classes, 10,000 x 8': () => [manyClassesCsv(10_000), ['none', 'enn'], ['knn', 'naive-bayes', 'random-forest']],
  '1,000 classes, SVM, 5,000 x 8': () => [manyClassesCsv(5_000), ['none'], [{ method: 'svm', C: 1, gamma: 1 }]],
  'ENN, 1,000,000 x 8': () => [noisyCsv(1_000_000, 8), ['enn'], ['naive-bayes']],
  'nested kNN, 10,000 x 768': () => [noisyCsv(10_000, 768), ['none'], ['knn']],
  '50,000 symbols, 1,000 classes': () => [manyClassesCsv(60_000, 50_000), ['none'], ['naive-bayes'], ['word']],
};

function secondsIn(text) {
  const amount = (unit) => Number(new RegExp(`(\\d+) ${unit}\\b`).exec(text)?.[1] ?? 0);
  return 3_600 * amount('h') + 60 * amount('min') + amount('s');
}

/** What --dry-run says, beside the run itself. SHAPE in the environment picks shapes by a part of their name. */
export function estimates() {
  const wanted = Object.entries(SHAPES).filter(([shape]) => shape.includes(process.env.SHAPE ?? ''));
  const rows = wanted.map(([shape, make]) => {
    const [path, selectors, classifiers, nominal] = make();
    const study = { datasets: [{ path, class: 'class', nominal }], selectors, classifiers, folds: 2 };
    const args = ['run', written('study.json', JSON.stringify(study)), '--out', freshPath('out'), '--local'];
    const dry = timeCli(...args, '--dry-run');
    const [, time, work] = /roughly (.*) on .* for (.*) of work/.exec(dry.stdout);
    const { seconds, cpuSeconds, megabytes } = timeCli(...args);
    return {
      ...{ shape, 'said s': secondsIn(time), 'took s': seconds, 'said work s': secondsIn(work) },
      ...{ 'CPU s': cpuSeconds, MB: megabytes, 'dry run CPU s': dry.cpuSeconds },
    };
  });
  printTable('Estimates of --dry-run, on 2 folds', rows);
}

/** Ten folds of a plug-in that takes 8 s, on 10 threads; and Ctrl-C once eight folds have ended. */
export async function slowPlugin() {
  const studyWith = (ended) => {
    const plugin = `import { appendFileSync } from 'node:fs';
      export default async (X) => {
        await new Promise((resolve) => setTimeout(resolve, 8_000));
        appendFileSync(process.env.ENDED, '.');
        return X.keys();
      };`;
    const selectors = [{ plugin: written('slow.mjs', plugin) }];
    const study = { datasets: [noisyCsv(300, 4)], selectors, classifiers: ['1nn'], folds: 10 };
    process.env.ENDED = ended;
    return ['run', written('study.json', JSON.stringify(study)), '--out', freshPath('out'), '--local'];
  };
  const { seconds } = timeCli(...studyWith(written('ended', '')), '--threads', '10');

  const ended = written('ended', '');
  const args = studyWith(ended);
  const run = startCli([...args, '--threads', '4']);
  await until('eight folds have ended', () => readFileSync(ended).length >= 8);
  await until('they have been scored', async () => (await runCli(['status', args[3]])).stdout.includes(' 16/20'));
  run.child.kill('SIGINT');
  await run.finished;
  const { stored } = launchCounts((await runCli([...args, '--threads', '2'])).stderr);
  printTable('A plug-in that takes 8 s', [
    { '10 folds on 10 threads, s': seconds, 'folds kept of 8 at Ctrl-C': stored / 2 },
  ]);
}
