// Lets `npm start` and `npm test` work on a bare clone. Plain JavaScript, since nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// `npm ci` builds too, through `prepare`.
const command = existsSync('node_modules/.package-lock.json') ? 'npm run --silent build' : 'npm ci --include=dev';
process.exitCode = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1;
