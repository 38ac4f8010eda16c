import { execFileSync } from 'node:child_process';
import { referencePath } from './reference.ts';

/** An interpreter with NumPy, scikit-learn and imbalanced-learn. It needs the reference material. */
export function peerPython() {
  return execFileSync(referencePath('peers', 'python-env'), { encoding: 'utf8' }).trim();
}
