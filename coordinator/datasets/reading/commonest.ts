/** The key with the highest count; the first wins a tie. */
export function commonest<Key>(counts: Map<Key, number>): Key | undefined {
  let best: [Key, number] | undefined;
  for (const entry of counts) if (!best || entry[1] > best[1]) best = entry;
  return best?.[0];
}
