import { expect, it, onTestFinished } from 'vitest';
import { runStudy } from '../../api/run-study.ts';
import { fieldsToRecompute } from '../../coordinator/dispatch/recompute.ts';
import { scratchFolder } from '../support/cli.ts';
import { launchCounts, resolved, SMALL_STUDY, scoresIn } from '../support/studies.ts';

it('covers a method, and the selectors that take it as an input', async () => {
  const { layout } = await resolved({
    selectors: [
      'enn',
      'cnn',
      { method: 'random', match: 'enn', label: 'control' },
      { chain: ['enn', 'ib2'], label: 'chain' },
    ],
    classifiers: ['1nn', 'naive-bayes'],
  });
  const covered = (...labels) => {
    const fields = fieldsToRecompute(layout, labels);
    return layout.steps.filter(({ field }) => fields.has(field)).map((step) => layout.describeMethods(step));
  };
  const withScores = (label) => [label, `${label}, 1nn`, `${label}, naive-bayes`];
  expect(covered('enn')).toEqual(['enn', 'control', 'chain'].flatMap(withScores));
  expect(covered('cnn,ib2')).toEqual(['cnn', 'chain'].flatMap(withScores));
  expect(covered('1nn')).toEqual(['enn', 'cnn', 'control', 'chain'].map((label) => `${label}, 1nn`));
  expect(() => covered('end')).toThrow('method "end" is unknown');
});

it('computes just those results again in the library', async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const study = { ...SMALL_STUDY, datasets: ['builtin:iris'] };
  const lines = [];
  const options = { out: folder.path, threads: 1 };
  await runStudy(study, options);
  const before = scoresIn(folder.path);
  await runStudy(study, { ...options, recompute: ['enn'], log: { info: (line) => lines.push(line), warn() {} } });
  expect(launchCounts(lines.join('\n'))).toEqual({ results: 27, stored: 18, missing: 9 });
  expect(scoresIn(folder.path)).toBe(before);
});
