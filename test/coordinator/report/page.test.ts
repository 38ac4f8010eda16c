import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeOutputs } from '../../../coordinator/report/outputs.ts';
import { findProgram, hasBrowser, hasFirefox, launchBrowser, launchFirefox } from '../../support/browser.ts';
import { runCli, scratchFolder } from '../../support/cli.ts';
import { figureFlaws, overflow, scrollingFlaws } from '../../support/page-flaws.ts';
import { crowdedRun } from '../../support/synthetic-run.ts';

/** A4 within the page's margins. */
const PAPER_WIDTH = 703;
const LAPTOP = { width: 1366, height: 768 };

const scratch = scratchFolder();
afterAll(scratch.remove);
const folderOf = (study) => join(scratch.path, study);

beforeAll(async () => {
  if (!hasBrowser && !hasFirefox) return;
  const demo = runCli(['run', 'demo', '--out', folderOf('demo')]);
  await writeOutputs(crowdedRun(), folderOf('crowded'));
  expect((await demo).status).toBe(0);
}, 300_000);

const addressOf = (study) => pathToFileURL(join(folderOf(study), 'report.html')).href;
const STUDIES = ['demo', 'crowded'];

async function expectReadable(page, resize) {
  const tops = await page.evaluate(() =>
    ['li', 'svg'].map((part) => document.querySelector(part).getBoundingClientRect().y),
  );
  expect(Math.max(...tops)).toBeLessThan(300);
  await page.$$eval('details', (all) => all.map((details) => details.setAttribute('open', '')));
  for (const width of [1366, 390]) {
    await resize({ width, height: 768 });
    expect(await page.evaluate(overflow)).toBe(0);
    expect(await page.evaluate(figureFlaws)).toEqual([]);
    expect(await page.evaluate(scrollingFlaws, 5)).toEqual([]);
  }
}

async function expectDark(page) {
  const looks = await page.evaluate(() => {
    const [row, figure] = ['tbody tr', 'svg'].map((part) => getComputedStyle(document.querySelector(part)));
    return [row.color, row.backgroundColor, figure.filter];
  });
  expect(looks).toEqual(['rgb(230, 230, 230)', 'rgb(22, 22, 22)', expect.stringContaining('invert')]);
}

async function expectAllPrinted(page) {
  const cells = await page.$$eval('.scroll td:not(.text)', (all) => all.map((cell) => cell.textContent).join(' '));
  const input = await page.pdf({ format: 'A4' });
  const printed = execFileSync('pdftotext', ['-raw', '-', '-'], { input, encoding: 'utf8' });
  const missing = new Map();
  for (const number of cells.match(/\d+\.\d+/g)) missing.set(number, (missing.get(number) ?? 0) + 1);
  for (const number of printed.match(/\d+\.\d+/g)) missing.set(number, (missing.get(number) ?? 0) - 1);
  expect([...missing].filter(([, count]) => count > 0)).toEqual([]);
}

// It takes over half a minute, so it runs on request.
describe.skipIf(!hasFirefox || !process.env.PROTOSIFT_TEST_FIREFOX)('in Firefox', () => {
  test('both reports are readable in the dark, on a laptop and a phone, and the demo on paper', async () => {
    const browser = await launchFirefox();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    for (const study of STUDIES) {
      await page.setViewport(LAPTOP);
      await page.goto(addressOf(study), { timeout: 0 });
      if (study === 'demo' && findProgram('pdftotext')) await expectAllPrinted(page);
      await expectDark(page);
      await expectReadable(page, (size) => page.setViewport(size));
    }
  }, 300_000);
});

describe.skipIf(!hasBrowser)('in Chromium', () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
    return () => browser.close();
  });

  async function open(study, options = {}) {
    const page = await browser.newPage({ viewport: LAPTOP, ...options });
    await page.goto(addressOf(study));
    return page;
  }

  describe.each(STUDIES)('the report of %s', (study) => {
    test('opens on its answer and a picture, is readable, and links to every output and nothing else', async () => {
      const page = await open(study, { colorScheme: 'dark' });
      await expectDark(page);
      await expectReadable(page, (size) => page.setViewportSize(size));

      const links = new Set(await page.$$eval('a', (all) => all.map((link) => decodeURI(link.getAttribute('href')))));
      const ids = await page.$$eval('[id]', (all) => all.map(({ id }) => `#${id}`));
      expect(new Set(ids).size).toBe(ids.length);
      expect([...links].filter((link) => !ids.includes(link) && !existsSync(join(folderOf(study), link)))).toEqual([]);
      const outputs = readFileSync(join(folderOf(study), 'outputs.sha256'), 'utf8').match(/(?<= {2}).+/g);
      expect(outputs.filter((path) => !links.has(path))).toEqual(['report.html']);
      await page.close();
    });

    test.skipIf(!findProgram('pdftotext'))('prints every number on A4, without scripts', async () => {
      const page = await open(study, { javaScriptEnabled: false, viewport: { width: PAPER_WIDTH, height: 1000 } });
      await expectAllPrinted(page);
      // A browser would shrink a page that is too wide.
      await page.emulateMedia({ media: 'print' });
      expect(await page.evaluate(overflow)).toBe(0);
      await page.close();
    });
  });

  test("a mark shows its numbers, and leads to its selector's wins and losses", async () => {
    const rowsOf = (file) =>
      Papa.parse(readFileSync(join(folderOf('demo'), file), 'utf8'), { header: true, dynamicTyping: true }).data;
    const page = await open('demo');
    const mark = page.locator('#part-0 svg a', { hasText: /^ib2/ });
    const { x, y, width, height } = await mark.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    const { mean } = rowsOf('ranks.csv').find(({ selector }) => selector === 'ib2');
    expect(await page.getByRole('tooltip').innerText()).toContain(`removed): ${Number((100 * mean).toFixed(2))}`);

    await page.mouse.click(x + width / 2, y + height / 2);
    const profile = page.locator('details[open]:target');
    expect(await profile.locator('h3').textContent()).toBe('ib2');
    for (const [file, column, row, fits] of [
      ['scores.csv', 'accuracy', 'builtin:iris', () => true],
      ['classes.csv', 'recall', 'builtin:iris: virginica', (found) => found.class === 'virginica'],
    ]) {
      const found = rowsOf(file).filter((at) => at.dataset === 'builtin:iris' && at.classifier === 'svm' && fits(at));
      const [full, reduced] = ['none', 'ib2'].map((label) => found.find(({ selector }) => selector === label)[column]);
      const cells = profile.locator('.scroll tr', { has: page.getByText(row, { exact: true }) }).locator('td');
      expect(Number(await cells.last().textContent())).toBeCloseTo(100 * (reduced - full), 1);
    }

    await profile.getByRole('button', { name: 'svm' }).first().click();
    const sorted = await profile.locator('table').first().locator('td:last-child').allTextContents();
    expect(sorted.map(Number)).toEqual(sorted.map(Number).sort((a, b) => a - b));
    await page.close();
  });

  test('without scripts, long lists and selectors unfold', async () => {
    const page = await open('crowded', { javaScriptEnabled: false });
    const finding = page.locator('li', { hasText: 'significantly worse' }).first();
    expect(await finding.innerText()).toMatch(/ and \d+ more/);
    await finding.locator('summary').click();
    expect(await finding.innerText()).not.toMatch(/ and \d+ more/);
    await page.locator('details[id] > summary').first().click();
    expect(await page.locator('details[id] table').first().isVisible()).toBe(true);
    await page.close();
  });
});

test.skipIf(!hasBrowser || !findProgram('pdffonts'))(
  'PDF figures embed their font, which has Cyrillic and Polish',
  () => {
    const folder = join(folderOf('crowded'), 'figures');
    const files = readdirSync(folder).filter((file) => file.endsWith('.pdf'));
    expect(files).toContain('pairs-случайный-лес.pdf');
    for (const file of files) {
      const fonts = execFileSync('pdffonts', [join(folder, file)], { encoding: 'utf8' })
        .trim()
        .split('\n')
        .slice(2);
      expect(fonts).toEqual([expect.stringMatching(/Arimo.* yes +yes +yes /)]);
    }
    const words = execFileSync('pdftotext', [join(folder, 'compression-mean-all-classifiers.pdf'), '-'], {
      encoding: 'utf8',
    });
    expect(words).toMatch(/отбор.*Łączenie|Łączenie.*отбор/s);
  },
);
