import { afterAll, expect, it } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { fuzz } from './property.ts';
import { TARGETS } from './targets.ts';

const folder = scratchFolder();
afterAll(folder.remove);

it.each(Object.keys(TARGETS))('any bytes as %s give a sound result or a clear error', async (target) => {
  const { read, refused } = await fuzz(target, folder.path, { seed: 1, numRuns: 120 });
  expect(Math.min(read, refused)).toBeGreaterThan(0);
});
