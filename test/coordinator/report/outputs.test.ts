import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeOutputs } from '../../../coordinator/report/outputs.ts';
import { findProgram, hasBrowser, launchBrowser } from '../../support/browser.ts';
import { scratchFolder } from '../../support/cli.ts';
import { figureFlaws } from '../../support/page-flaws.ts';
import { failure, syntheticRun } from '../../support/synthetic-run.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);

async function write(name, run) {
  const folder = join(scratch.path, name);
  const { text } = await writeOutputs(run, folder);
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const rows = (path) => Papa.parse(read(path), { header: true, skipEmptyLines: true }).data;
  const files = () =>
    readdirSync(folder, { recursive: true })
      .map((path) => path.replace('\\', '/'))
      .sort();
  return { folder, text, read, rows, files };
}

const hasLatex = findProgram('pdflatex') && findProgram('pdftotext');

/** Sets some tables and figures in a plain article, where each must fit its page. Gives the PDF's path. */
function typeset({ folder }, paths) {
  const command = (path) => (path.endsWith('.tex') ? '\\input' : '\\noindent\\includegraphics[width=\\linewidth]');
  const body = paths.map((path) => `${command(path)}{${path}}\n\n`).join('');
  const paper = join(scratch.path, 'paper');
  writeFileSync(
    `${paper}.tex`,
    `\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}${body}\\end{document}`,
  );
  const flags = ['-halt-on-error', '-interaction=nonstopmode', `-output-directory=${scratch.path}`];
  const log = execFileSync('pdflatex', [...flags, `${paper}.tex`], { cwd: folder, encoding: 'utf8' });
  expect(log).not.toMatch(/Overfull|too large/);
  return `${paper}.pdf`;
}

test.skipIf(!hasLatex)('wide and long tables fit a plain article at 8 pt, with deviations and means', async () => {
  const selectors = Array.from({ length: 14 }, (_, index) => `all-knn(kMax=${index}, variant=authors)`);
  const out = await write('article', syntheticRun({ datasets: 50, selectors, protocol: { folds: 2 } }));
  const paper = typeset(
    out,
    out.files().filter((path) => /\.tex$|mean-1nn\.pdf$/.test(path)),
  );
  const text = execFileSync('pdftohtml', ['-xml', '-zoom', '10', '-stdout', '-i', paper], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  const sizes = [...text.matchAll(/size="(\d+)" family="[^"]*CM/g)].map(([, size]) => Number(size));
  expect(new Set(sizes).size).toBe(2);
  expect(Math.min(...sizes) / Math.max(...sizes)).toBeCloseTo(8 / 10, 1);
  expect(execFileSync('pdffonts', [paper], { encoding: 'utf8' })).not.toMatch(/Type 3| no +\w+ +\w+ +\d+ +0$/m);
  expect(out.read('tables/scores-1nn.tex')).toMatch(/label\{tab:synthetic:scores-1nn\}.*\\pm.*\nmean & /s);
});

test('the CSV files of a partial run hold every number that there is, and no other', async () => {
  const edit = (record, { selector, classifier, dataset, fold }) => {
    if (classifier !== 0 || selector !== 1 || fold !== 1) return record;
    return [failure('no <memory>'), undefined, record, record][dataset];
  };
  const accuracy = ({ selector }) => [0.75, 0.5, 0.25][selector];
  const { text, rows, read } = await write('partial', syntheticRun({ datasets: 4, noise: 0, accuracy, edit }));

  expect(read('scores.csv')).toMatch(/^dataset,selector,classifier,accuracy,compression,/);
  const enn = rows('scores.csv').filter(({ selector }) => selector === 'enn');
  expect(enn.map(({ accuracy, status }) => `${accuracy} ${status}`)).toEqual([
    ' failed',
    ' pending',
    '0.5 complete',
    '0.5 complete',
  ]);
  expect(rows('folds.csv').filter(({ accuracy }) => accuracy !== '')).toHaveLength(4 * 3 * 5 - 2);
  expect(rows('timings.csv')).toHaveLength(2 * 4 * 3 * 5 - 2);
  expect(read('ranks.csv')).toContain(
    'selector,measure,rank,mean,p,mark,noise\nnone,compression,3,0,,,0\nnone,1nn,1,0.75,,,0\n',
  );
  for (const output of [text, read('report.html')]) {
    expect(output).toContain('Partial: of 120 results, 1 failed and 1 is not computed yet.');
    expect(output).toContain('Left out of 1nn: dataset data0 (failed for ');
  }
  expect(read('tables/ranks.tex')).toContain('Partial');
  expect(read('report.html')).toContain('no &#60;memory&#62;');
});

test.each([
  ['nothing computed', { edit: () => undefined }, 'nothing to rank'],
  ['one selector', { selectors: ['enn'], analysis: { baseline: undefined } }, 'enn scores'],
  ['one dataset', { datasets: 1 }, 'corrected resampled t-test'],
  ['all scores equal', { noise: 0, accuracy: () => 1, compression: () => 0 }, 'share the best rank'],
  [
    '120 selectors',
    { datasets: 2, selectors: Array.from({ length: 120 }, (_, place) => `s${place}`) },
    'too many selectors to test all pairs',
  ],
])('a report is sound with %s', async (name, options, expected) => {
  const { text, read } = await write(name, syntheticRun(options));
  expect(read('report.html')).toContain(expected);
  expect(text + read('report.html').replace(/<script>.*/s, '')).not.toMatch(/NaN|undefined|Infinity/);
});

describe('writing again', () => {
  const small = (classifier) => syntheticRun({ classifiers: [classifier] });

  test("removes the earlier analysis's files and spares the user's", async () => {
    const first = await write('again', small('svm'));
    const bytesOf = ({ files, read }) =>
      files()
        .filter((path) => path.includes('.'))
        .map(read);
    const before = bytesOf(first);
    expect(bytesOf(await write('again', small('svm')))).toEqual(before);

    writeFileSync(join(first.folder, 'figures/mine-svm.svg'), '');
    const { files } = await write('again', small('glm'));
    expect(files().filter((path) => path.includes('svm'))).toEqual(['figures/mine-svm.svg']);
  });

  test('changes nothing when it fails', async () => {
    const { files, read } = await write('fails', small('svm'));
    const before = [files(), read('scores.csv')];
    const broken = { ...small('glm'), readDataset: () => Promise.reject(new Error('the store is gone')) };
    await expect(write('fails', broken)).rejects.toThrow('the store is gone');
    expect([files(), read('scores.csv')]).toEqual(before);
  });

  test("refuses to replace a user's file", async () => {
    writeFileSync(join(scratch.path, 'scores.csv'), 'mine');
    await expect(write('', small('svm'))).rejects.toThrow('you wrote or edited: scores.csv.');
    expect(readFileSync(join(scratch.path, 'scores.csv'), 'utf8')).toBe('mine');
  });
});

test('names that a PDF or pdflatex cannot show are announced', async () => {
  const { text, read } = await write('unicode', syntheticRun({ selectors: ['none', 'отбор', '選択', 'naïve'] }));
  expect(text).toMatch(/PDF figures show 選 択 as boxes.*xelatex/s);
  expect(read('figures/compression-mean-1nn.svg')).toContain('отбор');
});

describe("users' names stay text", () => {
  const NAMES = [
    '<script>alert(1)</script>',
    '=1+1',
    'a_b & 5%',
    '../x',
    '..\\x',
    '[a|b] *c*',
    '"q", {$^~#',
    '__proto__',
  ];
  let out: Awaited<ReturnType<typeof write>>;
  beforeAll(async () => {
    const run = syntheticRun({
      name: NAMES[0],
      datasets: NAMES,
      selectors: NAMES,
      classifiers: NAMES.slice(0, 5),
      measureTime: true,
    });
    out = await write('names/out', run);
  });

  test('in CSV', () => {
    const expected = NAMES.map((name) => (name === '=1+1' ? "'=1+1" : name));
    for (const file of ['scores.csv', 'folds.csv', 'timings.csv', 'ranks.csv']) {
      expect([...new Set(out.rows(file).map(({ selector }) => selector))]).toEqual(expected);
    }
  });

  test('in file names, of which no two collide', () => {
    expect(readdirSync(join(out.folder, '..'))).toEqual(['out']);
    expect(out.files().filter((path) => !/^(\w+\/)?[a-z0-9-]*(\.\w+)?$/.test(path))).toEqual([]);
    expect(out.files().filter((path) => /^figures\/pairs-.*svg/.test(path))).toHaveLength(6);
  });

  test('in Markdown and SVG', () => {
    for (const escaped of ['\\<script\\>', 'a\\_b \\& 5%', '\\[a\\|b\\] \\*c\\*'])
      expect(out.read('tables/ranks.md')).toContain(`| ${escaped}`);
    expect(out.read('figures/pairs-x.svg')).toContain('&#60;script&#62;');
  });

  test.skipIf(!hasLatex)('in LaTeX', () => {
    const text = execFileSync('pdftotext', [typeset(out, ['tables/ranks.tex']), '-'], { encoding: 'utf8' });
    for (const name of [NAMES[0], '=1+1', '& 5%', '../x', '[a|b] *c*']) expect(text).toContain(name);
  });

  test.skipIf(!hasBrowser)(
    'in a browser, where the page loads nothing, sorts, and has no label on another',
    async () => {
      const browser = await launchBrowser();
      try {
        const page = await browser.newPage();
        const events = [];
        for (const event of ['request', 'dialog', 'pageerror', 'console']) page.on(event, () => events.push(event));
        await page.goto(pathToFileURL(join(out.folder, 'report.html')).href);
        expect(await page.locator('h1').textContent()).toBe(NAMES[0]);
        expect(await page.locator('main li').first().textContent()).toContain(`${NAMES[0]} ranks best`);

        const ranks = page.locator('#part-1 .scroll table');
        const names = () => ranks.locator('td:first-child').allTextContents();
        await ranks.getByRole('button', { name: 'mean' }).first().click();
        expect(await names()).toEqual(NAMES);
        await ranks.getByRole('button', { name: 'mean' }).first().click();
        expect(await names()).toEqual(NAMES.toReversed());

        expect(await page.evaluate(figureFlaws)).toEqual([]);
        expect(events).toEqual(['request']);
      } finally {
        await browser.close();
      }
    },
  );
});
