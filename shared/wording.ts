const LONGEST_QUOTE = 60;
const LONGEST_LIST = 5;

/** A user's text in a message: on one line, with control characters escaped, and not too long. */
export function quoted(text: unknown): string {
  const whole = String(text);
  return JSON.stringify(whole.length > LONGEST_QUOTE ? `${whole.slice(0, LONGEST_QUOTE)}...` : whole);
}

export function quotedList(texts: readonly unknown[]): string {
  const rest = texts.length - LONGEST_LIST;
  return texts.slice(0, LONGEST_LIST).map(quoted).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}

/** One word for a POSIX shell, quoted where it must be. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
