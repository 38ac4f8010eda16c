import { join, resolve } from 'node:path';

const folder = process.env.PROTOSIFT_REFERENCE;

/** Conformance tests use `describe.skipIf(!hasReference)`. */
export const hasReference = Boolean(folder);

/** A path in the reference material: the papers' datasets and tables, oracles and Python peers. */
export function referencePath(...parts) {
  if (!folder) throw new Error('Set PROTOSIFT_REFERENCE to the folder of reference material.');
  return join(resolve(folder), ...parts);
}
