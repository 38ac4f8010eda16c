// Usage: npm run fuzz [-- SECONDS SEED TARGET...]. Each target has a process of its own, so that a hang is caught too.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fuzz } from './property.ts';
import { TARGETS } from './targets.ts';

const HANG_SECONDS = 120;
const [seconds = '30', seed = String(Date.now() % 1e9), ...wanted] = process.argv.slice(2);

if (process.env.FUZZ_FOLDER) {
  const parameters = { seed: Number(seed), numRuns: 1e9, interruptAfterTimeLimit: 1000 * Number(seconds) };
  const { read, refused } = await fuzz(wanted[0], process.env.FUZZ_FOLDER, parameters);
  console.log(`${wanted[0]}, seed ${seed}: ${read} read, ${refused} refused`);
} else {
  for (const target of wanted.length > 0 ? wanted : Object.keys(TARGETS)) {
    const folder = mkdtempSync(join(tmpdir(), 'protosift-fuzz-'));
    const args = [...process.execArgv, '--max-old-space-size=1000', import.meta.filename, seconds, seed, target];
    const { status } = spawnSync(process.execPath, args, {
      stdio: 'inherit',
      env: { ...process.env, FUZZ_FOLDER: folder },
      timeout: 1000 * (Number(seconds) + HANG_SECONDS),
      killSignal: 'SIGKILL',
    });
    if (status === 0) rmSync(folder, { recursive: true });
    else {
      console.error(`${target} failed or hung with seed ${seed}; its last case is in ${folder}`);
      process.exitCode = 1;
    }
  }
}
