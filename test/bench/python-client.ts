import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from '../support/cli.ts';
import { clientEnvironment, peerPython } from '../support/python.ts';

export function pythonClient() {
  const { path, remove } = scratchFolder();
  const script = join(import.meta.dirname, 'python-client.py');
  execFileSync(peerPython(), [script], { stdio: 'inherit', env: clientEnvironment(path) });
  remove();
}
