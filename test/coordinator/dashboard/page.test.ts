import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hasBrowser, launchBrowser } from '../../support/browser.ts';
import { scratchFolder, startCli } from '../../support/cli.ts';
import { sampleCsv, writeStudy } from '../../support/studies.ts';
import { until } from '../../support/until.ts';

const NAME = '<script>alert(1)</script>';

/** It tells the datasets apart by their size. One fails, and one fold each of two waits for a file. */
const PLUGIN = `
import { existsSync } from 'node:fs';
export default async (X) => {
  if (X.length === 40) throw new Error('<img src=x onerror=alert(1)> broke');
  while (X.length <= 24 && X.length % 12 === 0 && !existsSync('go-' + X.length)) await new Promise((resolve) => setTimeout(resolve, 20));
  return X.map((_, row) => row % 2 === 0);
};
export const guess = (X, y, testX) => testX.map(() => y[0]);`;

describe.skipIf(!hasBrowser)('the page of run --dashboard', () => {
  it("follows a run to its end, keeps the reader's place, and shows names as text", async () => {
    const folder = scratchFolder();
    const write = (name, text = '') => writeFileSync(join(folder.path, name), text);
    const sizes = [90, 60, 37, 19];
    for (const rows of sizes) write(`${rows}.csv`, sampleCsv(rows, rows));
    write('held.mjs', PLUGIN);
    const study = writeStudy(folder.path, {
      name: NAME,
      datasets: sizes.map((rows) => ({ path: `${rows}.csv`, name: rows === 60 ? NAME : `rows-${rows}` })),
      selectors: ['none', 'enn', { plugin: './held.mjs', label: NAME }],
      // A tuned plug-in looks costly, so each fold becomes a task of its own and none waits behind a held one.
      classifiers: [{ plugin: './held.mjs:guess', k: [1, 2] }],
    });
    const run = startCli(['run', study, '--threads', '3', '--dashboard', '0'], { cwd: folder.path });
    const browser = await launchBrowser();
    onTestFinished(async () => {
      run.child.kill('SIGINT');
      await Promise.all([run.finished, browser.close()]);
      folder.remove();
    });
    const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
    const surprises = [];
    page.on('dialog', (dialog) => surprises.push(dialog.message())).on('pageerror', (error) => surprises.push(error));
    const textOf = (selector) => page.locator(selector).innerText();
    const shows = (selector, text) => until(`"${text}" shows`, async () => (await textOf(selector)).includes(text));
    const selectors = () => page.locator('#ranks td:first-child').allInnerTexts();

    const [url] = await until('it listens', () => /http:\/\/127\.0\.0\.1\S+/.exec(run.stderr));
    await page.goto(url);
    await shows('#ranks', 'of 72 results, 6 failed and 4 are not computed yet');
    expect(await textOf('#ranks')).toContain(`Left out: selector ${NAME}`);
    await shows('#failures', '<img src=x onerror=alert(1)> broke');
    await shows('#runs', '6 failed');
    expect(await textOf('.run a')).toBe(NAME);
    expect(await textOf('.run')).toMatch(/active.*\d+\/72 results, 6 failed, (ETA|none new for) \d.* running/s);
    expect(await textOf('#workers')).toContain('1 worker with 3 threads');
    expect(await textOf('#ranks h2')).toBe(`Ranks of ${NAME}, so far`);
    expect(await selectors()).toEqual(['none', 'enn', NAME]);
    await page.click('#failures summary');
    expect(await textOf('#failures')).toContain(`${NAME}, fold 0, ${NAME}`);
    expect(await textOf('#failures pre')).toContain('held.mjs:4');
    await page.click('#ranks th button:text("rank")');
    expect(await selectors()).toEqual(['enn', 'none', NAME]);

    write('go-24');
    await shows('#ranks', 'over 2 datasets');
    expect(await selectors()).toEqual([NAME, 'enn', 'none']);
    expect(await page.locator('#failures pre').isVisible()).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await page.locator('main script, main img').count()).toBe(0);

    write('go-12');
    expect(await run.finished).toMatchObject({ status: 1, stdout: expect.stringContaining('over 3 datasets') });
    await shows('#notice', 'out of date');
    expect(surprises).toEqual([]);
  });
});
