import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { overlappingClasses } from '../../../shared/methods/checks/cases.ts';
import { rowArrays } from '../../../shared/methods/classifiers/adapter.ts';
import { runClassifierWithScores } from '../../../shared/methods/classifiers/classifier.ts';
import { randomStream } from '../../../shared/numeric/random.ts';
import { withFinder } from '../../../shared/plugins/finder.ts';
import { hostOf } from '../../../worker/plugins/host.ts';
import { pluginFolder } from '../../support/plugins.ts';
import { pythonWith } from '../../support/python.ts';

const { path, write, writeStudy, run } = pluginFolder();
const python = pythonWith('imblearn');

describe.skipIf(!python)('estimators of scikit-learn and imbalanced-learn', () => {
  it('a pipeline keeps the rows that its sampler chose, or is refused where it cannot say which', async () => {
    write(
      'pipeline.py',
      `${readFileSync(new URL('fixtures/pipeline.py', import.meta.url))}
from imblearn.over_sampling import SMOTE
scaled_smote = make_pipeline(StandardScaler(), SMOTE())`,
    );
    const entries = ['scaled_enn', 'same_rows', 'scaled_smote'].map((name) => `{python: pipeline.py:${name}}`);
    const { scores, stderr } = await run(writeStudy('pipelines', entries), '--python', python);
    expect(scores['same_rows/1nn'].accuracy).toBeGreaterThan(0.9);
    expect(scores['scaled_enn/1nn']).toEqual({ ...scores['same_rows/1nn'], selector: 'scaled_enn' });
    expect(scores['scaled_smote/1nn'].status).toBe('failed');
    expect(stderr).toContain('its step StandardScaler transforms the rows');
  });

  it('a classifier gives the class scores that it gives in Python', async () => {
    const [bayes, svm] = await withFinder(python, async (finder) => {
      const find = (target) => finder.one({ language: 'python', target, folder: path }, 'classifier');
      return [await find('sklearn.naive_bayes.GaussianNB'), await find('sklearn.svm.SVC')].map(hostOf);
    });
    expect([bayes.classifier.scores, svm.classifier.scores]).toEqual(['probabilities', 'decision values']);
    const [three, test] = [overlappingClasses(60), overlappingClasses(5, 2)];
    const two = { ...three, y: three.y.map((label) => (label === 1 ? 2 : label)) };
    const script = `import json, sys
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
X, y, y2, T = json.load(sys.stdin)
print(json.dumps([GaussianNB().fit(X, y).predict_proba(T).tolist(), SVC().fit(X, y2).decision_function(T).tolist()]))`;
    const input = JSON.stringify([rowArrays(three), [...three.y], [...two.y], rowArrays(test)]);
    const [probabilities, decisions] = JSON.parse(execFileSync(python, ['-c', script], { input }));

    const scoresOf = async ({ classifier }, train) => {
      const random = randomStream({ seed: 1 }, 'classifier');
      return [
        ...(await runClassifierWithScores(classifier, { train, unselected: train, test }, [{}], random)).scores[0],
      ];
    };
    expect(await scoresOf(bayes, three)).toEqual(probabilities.flat());
    expect(await scoresOf(svm, two)).toEqual(decisions.flatMap((value) => [-value, -Infinity, value]));
  });
});
