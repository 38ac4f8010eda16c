import { describe, expect, test } from 'vitest';
import { analyseRun } from '../../../coordinator/analysis/analyse.ts';
import { scoreRun } from '../../../coordinator/analysis/scores.ts';
import { classifierTable, findings } from '../../../coordinator/report/findings.ts';
import { methodsSection } from '../../../coordinator/report/methods-section.ts';
import { failure, syntheticRun } from '../../support/synthetic-run.ts';

const analysed = async (options) => analyseRun(await scoreRun(syntheticRun(options)));
const said = async (options) => {
  const [analysis] = (await analysed(options)).levels;
  return JSON.stringify([findings(analysis), classifierTable(analysis)]);
};
const methodsOf = async (options) => methodsSection(await analysed(options));
const paragraph = async (options) => (await methodsOf(options)).section.blocks[0];

describe('the findings', () => {
  test.each([
    [0.997, '99.7%'],
    [0.003, '0.3%'],
    [0.856, '86%'],
  ])('round a compression of %d neither to all rows nor to none', async (share, expected) => {
    const text = await said({
      selectors: ['none', 'cnn'],
      classifiers: ['1nn', 'svm'],
      accuracy: ({ selector }) => 0.7 + selector / 10,
      compression: ({ selector }) => selector * share,
    });
    expect(text).toContain(`and removes ${expected} of the rows`);
    expect(text).toContain(`it removes ${expected} of the rows`);
    expect(text).toContain(`cnn (${expected}, `);
    expect(text).toContain(`(${expected} removed`);
  });

  test("call a control's p adjusted only when it is", async () => {
    const cnn = { label: 'cnn', method: 'cnn', version: '1', params: {} };
    const selectors = ['none', cnn, { label: 'control', method: 'random', match: cnn }];
    expect(await said({ selectors })).toContain('points, adjusted p = ');
    expect(await said({ selectors, analysis: { correction: 'none' } })).toContain('points, p = ');
  });
});

describe('the methods paragraph', () => {
  test('owns up to one-sided tests', async () => {
    expect(await paragraph({ analysis: { marks: 'paper' } })).toContain('one-sided');
    expect(await paragraph({})).not.toContain('one-sided');
  });

  test('says when a ranking rests on less than the whole study', async () => {
    const edit = (record, { dataset, selector }) => (dataset < 3 && selector === 1 ? failure() : record);
    expect(await paragraph({ edit })).toContain('rest on as few as 3 selectors and 5 datasets');
    expect(await paragraph({})).not.toContain('as few as');
  });

  test('cites an article, a conference paper and a thesis each as what it is', async () => {
    const { bibliography } = await methodsOf({ classifiers: ['naive-bayes'] });
    expect(bibliography).toContain(
      [
        '@article{hart1968,',
        '  author = {Hart, P. E.},',
        '  title = {{The condensed nearest neighbor rule}},',
        '  journal = {IEEE Transactions on Information Theory},',
        '  volume = {14},',
        '  number = {3},',
        '  pages = {515--516},',
        '  year = {1968}',
        '}',
      ].join('\n'),
    );
    expect(bibliography).toMatch(/@inproceedings\{john1995,[^@]*booktitle = \{Proceedings of the Eleventh/);
    expect(bibliography).toMatch(/@phdthesis\{nemenyi1963,[^@]*school = \{Princeton University\}/);
  });
});
