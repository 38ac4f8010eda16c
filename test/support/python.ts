import { execFileSync, spawnSync } from 'node:child_process';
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
