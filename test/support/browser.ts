import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Where a program is on PATH, if it is. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');

/** Browser tests use `describe.skipIf(!hasBrowser)`. */
export const hasBrowser = Boolean(executablePath);

/** A headless Chromium that can reach files and the loopback address, and nothing else. */
export async function launchBrowser() {
  const { chromium } = await import('playwright-core');
  const args = [
    '--disable-background-networking',
    '--disable-component-update',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  ];
  return chromium.launch({ executablePath, args });
}

const firefoxPath = findProgram('firefox-esr');
export const hasFirefox = Boolean(firefoxPath);

/** Debian's Firefox, which Playwright cannot drive. It prefers dark pages, and looks up no names. */
export async function launchFirefox() {
  const { launch } = await import('puppeteer-core');
  const extraPrefsFirefox = { 'network.dns.disabled': true, 'layout.css.prefers-color-scheme.content-override': 0 };
  return launch({ browser: 'firefox', executablePath: firefoxPath, extraPrefsFirefox, timeout: 0 });
}
