import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { packageFile } from '../../shared/package-files.ts';
import { hasReference, referencePath } from './reference.ts';

/** An interpreter with NumPy, scikit-learn and imbalanced-learn, or with 'all' every peer. It needs the reference material. */
export function peerPython(...flags) {
  return execFileSync(referencePath('peers', 'python-env'), flags, { encoding: 'utf8' }).trim();
}

/** The first interpreter that has these modules: PROTOSIFT_PYTHON, the peers', or the usual one. */
export function pythonWith(...modules) {
  const script = `import importlib.util as u; exit(not all(map(u.find_spec, ${JSON.stringify(modules)})))`;
  const candidates = [process.env.PROTOSIFT_PYTHON, hasReference && peerPython(), 'python3', 'python'];
  return candidates.find((python) => python && spawnSync(python, ['-c', script]).status === 0);
}

/** Lets Python find this checkout's client, and the client its command. Caches go to the empty `folder`. */
export function clientEnvironment(folder) {
  symlinkSync(packageFile('dist/cli.js'), join(folder, 'protosift'));
  return {
    ...process.env,
    PATH: folder + delimiter + process.env.PATH,
    PYTHONPATH: resolve('python'),
    PYTHONDONTWRITEBYTECODE: '1',
    XDG_CACHE_HOME: join(folder, 'cache'),
  };
}
