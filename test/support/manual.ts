import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { packageFile } from '../../shared/package-files.ts';
import { scratchFolder } from './cli.ts';
import { writeScript } from './ssh-hosts.ts';

export function blocksOf(page) {
  const fenced = readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...fenced].map(([, language, text]) => ({ language, text }));
}

/**
 * Does in `cwd` what a reader of the page would. A block that begins with `# NAME.EXT` is saved, an `sh` block is run,
 * and a `text` block must be part of what the last one printed. `tools` are scripts to put on PATH.
 */
export async function followPage(page, cwd, { env = {}, tools = {}, blocks = blocksOf(page) } = {}) {
  const bin = scratchFolder();
  const scripts = { protosift: `exec '${process.execPath}' '${packageFile('dist/cli.js')}' "$@"`, ...tools };
  for (const [name, text] of Object.entries(scripts)) writeScript(join(bin.path, name), text);
  const own = { PROTOSIFT_NATS: undefined, PROTOSIFT_REDIS: undefined, XDG_CACHE_HOME: join(cwd, '.cache') };
  const options = { cwd, env: { ...process.env, ...own, ...env } };
  options.env.PATH = bin.path + delimiter + options.env.PATH;
  let printed;
  try {
    for (const { language, text } of blocks) {
      const file = /^# (\S+\.\w+)\n/.exec(text)?.[1];
      if (file) writeFileSync(join(cwd, file), text);
      else if (language === 'sh') printed = (await promisify(execFile)('sh', ['-ec', text], options)).stdout;
      else if (language === 'text') expect(printed).toContain(text);
    }
  } finally {
    bin.remove();
  }
}
