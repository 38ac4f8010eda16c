import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { overlappingClasses } from '../../../shared/methods/checks/cases.ts';
import { classifierChecks } from '../../../shared/methods/checks/classifier-checks.ts';
import { selectFrom, selectorChecks } from '../../../shared/methods/checks/selector-checks.ts';
import { runClassifier } from '../../../shared/methods/classifiers/classifier.ts';
import { classifiers } from '../../../shared/methods/classifiers/registry.ts';
import { defaultsOf } from '../../../shared/methods/parameters.ts';
import { selectors } from '../../../shared/methods/selectors/registry.ts';
import { randomStream } from '../../../shared/numeric/random.ts';

/** The defaults, and then each other choice, flag or grid value on its own. */
function settingsOf({ parameters }) {
  const defaults = defaultsOf(parameters);
  const variants = Object.entries(parameters).flatMap(([name, parameter]) => {
    const values = parameter.kind === 'flag' ? [true, false] : (parameter.choices ?? parameter.grid ?? []);
    return values.filter((value) => value !== parameter.default).map((value) => ({ ...defaults, [name]: value }));
  });
  return [defaults, ...variants];
}

/** The second is rounded, so that it pins the tie rules too. */
function trainingSets() {
  const points = overlappingClasses(120);
  return [points, { ...points, x: points.x.map((value) => Math.round(4 * value) / 4) }];
}

function expectFingerprint(kind, { name, version }, outputs) {
  const fingerprint = createHash('sha256').update(JSON.stringify(outputs)).digest('hex');
  const advice = `The output of ${name} changed. Raise its version, or stored results will pass for new ones`;
  const path = join(import.meta.dirname, 'fingerprints', kind, `${name}@${version}.txt`);
  // A recorded fingerprint is no snapshot, so that `vitest -u` cannot replace it.
  if (existsSync(path)) return expect(fingerprint, advice).toBe(readFileSync(path, 'utf8').trim());
  return expect(`${fingerprint}\n`).toMatchFileSnapshot(path);
}

async function faultsOf(checks) {
  const faults = {};
  for (const { name, run } of checks) faults[name] = await run();
  return faults;
}

describe.each(selectors)('selector $name', (selector) => {
  test.each(settingsOf(selector))('passes the common checks with %j', async (params) => {
    expect(await faultsOf(selectorChecks(selector, params))).toEqual({});
  });

  test('gives the output that its version stands for', async () => {
    const outputs = [];
    for (const train of trainingSets()) {
      for (const params of settingsOf(selector)) {
        outputs.push(await selectFrom(selector, train, params));
      }
    }
    await expectFingerprint('selectors', selector, outputs);
  });
});

describe.each(classifiers)('classifier $name', (classifier) => {
  const grid = settingsOf(classifier);
  const predict = (train, test) =>
    runClassifier(classifier, { train, unselected: train, test }, grid, randomStream({ seed: 1 }, 'classifier'));

  test('passes the common checks', async () => {
    expect(await faultsOf(classifierChecks(classifier, grid))).toEqual({});
  });

  test('gives the output that its version stands for', async () => {
    const queries = overlappingClasses(600, 2);
    const outputs = [];
    for (const train of trainingSets()) outputs.push(await predict(train, queries));
    const right = outputs[0][0].filter((label, row) => label === queries.y[row]).length;
    expect(right / queries.rows, 'it should learn these classes').toBeGreaterThan(0.7);
    await expectFingerprint('classifiers', classifier, outputs);
  });
});

test('methods and keys use no arithmetic that differs between runs or Node versions', () => {
  const sources = globSync('shared/{methods,numeric,study}/**/*.ts');
  const codeOf = (path) => readFileSync(path, 'utf8').replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '');
  expect(sources).toContain('shared/numeric/random.ts');
  expect(sources.filter((path) => /Mathf?\.(pow|random)|\*\*|\.relaxed_/.test(codeOf(path)))).toEqual([]);
});
