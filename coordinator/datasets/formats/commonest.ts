export function tally<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The value that occurs most often, with its count; the first wins a tie. */
export function commonest<Value>(values: Iterable<Value>): [Value, number] | undefined {
  return [...tally(values)].sort((a, b) => b[1] - a[1])[0];
}
