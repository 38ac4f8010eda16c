const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function compare<Value>(a: Value, b: Value): number {
  return a < b ? -1 : Number(a > b);
}

/** A run of digits gets its length in front, so that plain comparison puts `a2` before `a10`. */
function sortKey(text: string): string {
  return text.replace(/\d+/g, (run) => {
    const digits = run.replace(/^0+/, '');
    return String(digits.length).padStart(8, '0') + digits;
  });
}

/** Numbers by value, then other texts with 2 before 10. The order is total, and no locale changes it. */
export function inNaturalOrder(texts: Iterable<string>): string[] {
  return Array.from(texts, (text) => ({ text, value: NUMBER.test(text) ? Number(text) : Infinity, key: sortKey(text) }))
    .sort((a, b) => compare(a.value, b.value) || compare(a.key, b.key) || compare(a.text, b.text))
    .map(({ text }) => text);
}
