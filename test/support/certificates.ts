import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../shared/package-files.ts';
import { findProgram } from './browser.ts';

export const hasOpenssl = Boolean(findProgram('openssl'));

/** A new authority, with a client certificate and a server certificate for `name`. */
export function makeCertificates(folder, name) {
  execFileSync('sh', [packageFile('deploy/servers/certificates.sh'), folder, name], { stdio: 'pipe' });
  const file = (base) => join(folder, base);
  const [ca, cert, key] = ['ca.pem', 'client.pem', 'client.key'].map((base) => readFileSync(file(base), 'utf8'));
  return { folder, file, ca, cert, key };
}
