const MAX_STEM_LETTERS = 60;

/** Lower-case letters of any script, digits and hyphens, which are safe on every system. Accents are dropped. */
export function stemOf(name: string): string {
  const plain = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize();
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['unnamed'];
  return [...words.join('-')].slice(0, MAX_STEM_LETTERS).join('');
}

/** Gives each name a stem that no other name has. */
export function stemMaker(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    const base = stemOf(name);
    let stem = base;
    for (let copy = 2; taken.has(stem); copy++) stem = `${base}-${copy}`;
    taken.add(stem);
    return stem;
  };
}
