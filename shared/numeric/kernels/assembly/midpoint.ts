/**
 * The threshold between two neighbouring values: `low` is at most it, and `high` is above it, also after rounding.
 * This file is both TypeScript and AssemblyScript, so that all trees share the rule.
 */
export function midpoint(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return middle >= low && middle < high ? middle : low;
}
