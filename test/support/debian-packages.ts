import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { packageFile } from '../../shared/package-files.ts';

export const UNPACKED = join(dirname(packageFile('package.json')), '.servers');

/** Debian's or Ubuntu's own packages, unpacked once and without root into `.servers/NAME`. It throws elsewhere. */
export function unpackPackages(name, packages) {
  const folder = join(UNPACKED, name);
  if (existsSync(folder)) return folder;
  mkdirSync(UNPACKED, { recursive: true });
  const work = mkdtempSync(`${folder}-download-`);
  try {
    for (const path of ['lists/partial', 'cache/archives/partial']) mkdirSync(join(work, path), { recursive: true });
    const run = (program, ...args) => execFileSync(program, args, { cwd: work, stdio: 'pipe' });
    const apt = ['-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}/cache`];
    run('apt-get', ...apt, 'update');
    run('apt-get', ...apt, 'download', ...packages);
    for (const file of readdirSync(work).filter((entry) => entry.endsWith('.deb'))) run('dpkg', '-x', file, 'root');
    if (!existsSync(folder)) renameSync(join(work, 'root'), folder);
    return folder;
  } finally {
    rmSync(work, { recursive: true });
  }
}

/** `LD_LIBRARY_PATH` for the programs unpacked in `root`. */
export function libraryPath(root, ...subfolders) {
  const folders = readdirSync(join(root, 'usr/lib')).filter((name) => name.includes('-linux-'));
  return folders.flatMap((name) => ['', ...subfolders].map((sub) => join(root, 'usr/lib', name, sub))).join(delimiter);
}
