import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { clusterClasses } from '../../shared/methods/selectors/k-means.ts';
import { glvqRule, learnPrototypes, lvq1Rule, lvq21Rule } from '../../shared/methods/selectors/lvq.ts';
import { Centres } from '../../shared/numeric/centres/centres.ts';
import { takeRows } from '../../shared/numeric/points.ts';
import { labelled } from '../support/points.ts';
import { hasReference, referencePath } from '../support/reference.ts';

const lvq = (rule) => (train, start, params) =>
  learnPrototypes(new Centres(train, takeRows(train, start)), rule, params);
const methods = {
  lvq1: lvq(lvq1Rule),
  'lvq2.1': lvq(lvq21Rule),
  glvq: lvq(glvqRule),
  'k-means': (train, start, params) => clusterClasses(train, [start], params.maxIterations),
};

describe.skipIf(!hasReference).each(['moons-300x2', 'blobs-400x8', 'blobs-600x20', 'skewed-250x4'])('%s', (dataset) => {
  test.each(Object.keys(methods))('%s ends where the outside implementation does', (name) => {
    const read = (ending) => readFileSync(referencePath('oracles/selectors', dataset + ending), 'utf8');
    const rows = read('.csv')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',').map(Number));
    const train = labelled(
      rows.map((row) => row.slice(0, -1)),
      rows.map((row) => row.at(-1)),
    );
    const { start, params, prototypes } = JSON.parse(read('.expected.json'))[name];
    const { x } = methods[name](train, Int32Array.from(start), params);
    expect(x).toHaveLength(prototypes.flat().length);
    expect(Math.max(...prototypes.flat().map((value, at) => Math.abs(value - x[at])))).toBeLessThan(1e-9);
  });
});
