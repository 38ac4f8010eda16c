import { spawn } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { clusterRig } from '../../cluster/setting.ts';
import { hasBrowser, launchBrowser } from '../../support/browser.ts';
import { scratchFolder, startCli } from '../../support/cli.ts';
import { faultySelector } from '../../support/rig.ts';
import { freePort } from '../../support/servers.ts';
import { SshHosts, unpackSshd } from '../../support/ssh-hosts.ts';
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

/** `ssh -L` through an sshd of our own. It gives the page's address at the near end. */
async function tunnelTo(url) {
  const hosts = await SshHosts.open();
  const port = await freePort();
  const forward = `127.0.0.1:${port}:127.0.0.1:${new URL(url).port}`;
  const ssh = spawn('ssh', ['-F', hosts.config, '-N', '-L', forward, hosts.add('lab')], { stdio: 'ignore' });
  onTestFinished(() => {
    ssh.kill();
    return hosts.close();
  });
  const near = `http://localhost:${port}/`;
  await until('the tunnel is open', () => fetch(`${near}healthz`).catch(() => false));
  return near;
}

describe.skipIf(!hasBrowser)('the page', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function openPage(viewport) {
    const page = await browser.newPage({ viewport });
    const surprises = [];
    page.on('dialog', (dialog) => surprises.push(dialog.message())).on('pageerror', (error) => surprises.push(error));
    onTestFinished(async () => {
      await page.close();
      expect(surprises).toEqual([]);
    });
    const textOf = (selector) => page.locator(selector).innerText();
    const shows = (selector, text) =>
      until(`"${text}" shows`, async () => (await textOf(selector)).includes(text)).catch(async (error) => {
        throw new Error(`${error.message}\n${await textOf('body')}`);
      });
    /** The caption, every row and every note, as the command prints them. */
    const expectRanksAsIn = async (stdout) => {
      const bare = (text) => text.replace(/[^\w.+=<>-]/g, '');
      const parts = await page.locator('#ranks :is(figcaption, tbody tr, p)').allInnerTexts();
      expect(await page.locator('#ranks tbody tr').count()).toBeGreaterThan(0);
      for (const part of parts) expect(bare(stdout)).toContain(bare(part));
    };
    return { page, textOf, shows, expectRanksAsIn };
  }

  it("follows a local run to its end, keeps the reader's position, and shows names as text", async () => {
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
    const run = startCli(['run', '--out', 'my out', '--threads', '3', '--dashboard', study], { cwd: folder.path });
    onTestFinished(async () => {
      run.child.kill('SIGINT');
      await run.finished;
      folder.remove();
    });
    const { page, textOf, shows, expectRanksAsIn } = await openPage({ width: 360, height: 700 });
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
    expect(await textOf('#failures pre >> nth=0')).toContain('held.mjs:4');
    expect(await textOf('#failures')).toMatch(/protosift replay 'my out' \w{8}\nprotosift retry 'my out'/);
    const report = await page.locator('a:has-text("Open the partial report")').evaluate(({ href }) => href);
    expect(await (await fetch(report)).text()).toContain('(partial)</title>');
    await page.click('#ranks th button:text("rank")');
    expect(await selectors()).toEqual(['enn', 'none', NAME]);

    await page.locator('.run code').selectText();
    await page.locator('.run a').focus();
    const position = () => page.evaluate(() => [document.activeElement.tagName, `${getSelection()}`]);
    const counts = await textOf('.counts');
    write('go-24');
    await shows('#ranks', 'over 2 datasets');
    expect(await textOf('.counts')).not.toBe(counts);
    expect(await position()).toEqual(['A', await textOf('.run code')]);
    expect(await selectors()).toEqual([NAME, 'enn', 'none']);
    expect(await page.locator('#failures pre').first().isVisible()).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await page.locator('main script, main img').count()).toBe(0);

    write('go-12');
    expect(await run.finished).toMatchObject({ status: 1, stdout: expect.stringContaining('over 3 datasets') });
    await shows('#outputs', join(realpathSync(folder.path), 'my out', 'report.html'));
    expect(await textOf('.run')).toMatch(/done, with failures.*100%.*6 failed/s);
    await expectRanksAsIn(run.stdout);
    expect(await page.locator('#notice').isHidden()).toBe(true);
  });

  it('follows a cluster through outages and retries, over SSH where there is an sshd, and ends as collect does', async (test) => {
    const study = { selectors: ['none', 'enn', faultySelector(2)], classifiers: ['1nn'] };
    const rig = await clusterRig(test, { study });
    rig.control({ allowed: 2 });
    const serve = rig.start(['serve', '--port', '0']);
    rig.worker();
    const id = (await rig.run('--detach').finished).stdout.trim();
    const [direct] = await until('it listens', () => /http:\S+/.exec(serve.stderr));
    const url = unpackSshd() ? await tunnelTo(direct) : direct;
    const { page, textOf, shows, expectRanksAsIn } = await openPage({ width: 1366, height: 300 });
    await page.goto(`${url}?run=smal1`);
    await shows('#outputs', 'run "smal1" is unknown');
    await page.goto(`${url}?run=${id.slice(0, 4)}`);
    await shows('#runs', '1 task running');
    expect(await textOf('.run')).toMatch(/launched by .* on 2\d+-\d\d-\d\d/);

    for (const [server, name] of Object.entries({ nats: 'NATS', redis: 'Redis' })) {
      await rig.servers[server].kill();
      await shows('#notice', name);
      await page.locator('#workers table').scrollIntoViewIfNeeded();
      expect(await page.locator('#notice').boundingBox()).toMatchObject({ y: 0 });
      await rig.servers[server].start();
      await page.locator('#notice').waitFor({ state: 'hidden' });
    }

    const expectAsCollected = async () => {
      const { stdout, stderr } = await rig.start(['collect', id, '--out', 'out']).finished;
      await expectRanksAsIn(stdout);
      for (const heading of await page.locator('#failures h3').allInnerTexts())
        expect(stderr).toContain(heading.split(' (on ')[0]);
      expect(await (await fetch(`${url}runs/${id}/scores.csv`)).text()).toBe(
        readFileSync(rig.at('out/scores.csv'), 'utf8'),
      );
    };
    await until('a call is held', () => rig.calls().length === 3);
    const victim = rig.calls()[2].what;
    rig.control({ fault: 'throw', victim });
    await shows('.run', 'done, with failures');
    await shows('#failures', 'thrown on request');
    await shows('#ranks', '2 failed');
    await expectAsCollected();

    rig.control({ fault: 'crash', victim });
    await rig.start(['retry', id]).finished;
    await shows('#failures', 'The task crashed');

    rig.control({});
    await rig.start(['retry', id]).finished;
    await shows('.run', '36/36 results');
    await until(
      'the last table shows',
      async () => /over 2 datasets/.test(await textOf('#ranks')) && !/Partial|so far/.test(await textOf('#ranks')),
    );
    expect(await textOf('#failures')).toBe('');
    await expectAsCollected();
    await page.click('a:has-text("Open the report")');
    const links = await page.locator('.files a').evaluateAll((all) => all.map(({ href }) => href));
    expect(links.length).toBeGreaterThan(5);
    for (const link of links) expect((await fetch(link)).status, link).toBe(200);
  });
});
