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

/** Debian's Firefox, driven by WebDriver BiDi. It looks up no names, and so reaches only files. */
export async function launchFirefox() {
  const { firefox } = await import('playwright-core');
  const firefoxUserPrefs = { 'network.dns.disabled': true, 'network.proxy.type': 0 };
  return firefox.launch({ channel: 'moz-firefox', executablePath: firefoxPath, firefoxUserPrefs });
}
