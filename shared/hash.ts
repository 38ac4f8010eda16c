import { createHash } from 'node:crypto';

export function hashBytes(bytes: NodeJS.ArrayBufferView | string, digits = 32): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, digits);
}

function withSortedKeys(_name: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([first], [second]) => (first < second ? -1 : 1)));
}

/** The same for equal JSON values, in whatever order their keys were written. */
export function hashValue(value: unknown, digits = 32): string {
  return hashBytes(JSON.stringify(value, withSortedKeys), digits);
}
