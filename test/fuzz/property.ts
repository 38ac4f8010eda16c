import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { InputError, OperationError } from '../../shared/errors.ts';
import { TARGETS } from './targets.ts';

const CAPS = { cpuSeconds: 10, megabytes: 1000 };

/** Any bytes give a sound result or a clear error, within the caps. The last case stays in `folder`. */
export async function fuzz(target, folder, parameters) {
  const [name, contents, read] = TARGETS[target];
  const path = join(folder, name);
  const counts = { read: 0, refused: 0 };
  const property = fc.asyncProperty(contents, async (bytes) => {
    writeFileSync(path, bytes);
    const start = process.cpuUsage();
    try {
      await read(path);
      counts.read++;
    } catch (error) {
      if (!(error instanceof InputError || error instanceof OperationError)) throw error;
      counts.refused++;
    }
    assert(process.cpuUsage(start).user < CAPS.cpuSeconds * 1e6, 'too slow');
    assert(process.resourceUsage().maxRSS < CAPS.megabytes * 1024, 'too much memory');
  });
  const { failed, errorInstance, numRuns, seed } = await fc.check(property, { ...parameters, endOnFailure: true });
  if (failed) throw new Error(`case ${numRuns} of seed ${seed} failed, and is in ${path}`, { cause: errorInstance });
  return counts;
}
