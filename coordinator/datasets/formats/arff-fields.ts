/** A value of an ARFF or KEEL line. Quotes matter, since a quoted `?` is not a missing value. */
export interface Field {
  text: string;
  isQuoted: boolean;
}

export type Fail = (cause: string) => never;

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** The quoted text that starts at `start`, and where it ends; undefined if the quote is never closed. */
function readQuoted(line: string, start: number): { text: string; end: number } | undefined {
  let text = '';
  for (let at = start + 1; at < line.length; at++) {
    if (line[at] === line[start]) return { text, end: at + 1 };
    text += line[at] === '\\' ? (ESCAPES[line[++at]] ?? line[at]) : line[at];
  }
  return undefined;
}

/** Walks along one line. A mistake is handed to `fail`, which knows the file and the line. */
export class FieldScanner {
  private readonly line: string;
  private readonly fail: Fail;
  private at = 0;

  constructor(line: string, fail: Fail) {
    this.line = line;
    this.fail = fail;
  }

  /** The next character that is not a space; empty at the end of the line or at a comment. */
  peek(): string {
    while (this.line[this.at] === ' ' || this.line[this.at] === '\t') this.at++;
    return this.line[this.at] === '%' ? '' : this.line.charAt(this.at);
  }

  take(character: string): boolean {
    const isNext = this.peek() === character;
    if (isNext) this.at++;
    return isNext;
  }

  /** A quoted value, or the text up to one of `stops` or a comment. */
  field(stops: string): Field {
    const { line } = this;
    const first = this.peek();
    const start = this.at;
    if (first === "'" || first === '"') {
      const { text, end } = readQuoted(line, start) ?? this.fail('a quote is not closed');
      this.at = end;
      return { text, isQuoted: true };
    }
    const isComment = (): boolean => line[this.at] === '%' && line[this.at - 1] <= ' ';
    while (this.at < line.length && !stops.includes(line[this.at]) && !isComment()) this.at++;
    return { text: line.slice(start, this.at).trim(), isQuoted: false };
  }

  /** Items separated by commas, up to `closer`: a brace, or empty for the end of the line. */
  list<Item>(closer: '}' | '', readItem: () => Item): Item[] {
    const items: Item[] = [];
    if (this.take(closer)) return items;
    do items.push(readItem());
    while (this.take(','));
    if (this.take(closer)) return items;
    return this.fail(this.peek() === '' ? 'a closing } is missing' : 'a comma is missing after a quoted value');
  }
}

/** A name or symbol as ARFF and KEEL files spell it. */
export function spelled(text: string): string {
  if (/^[^\s,'"%{}\\?<@]+$/.test(text)) return text;
  return `'${text.replace(/['\\]/g, '\\$&').replace(/[\n\r\t]/g, (control) => JSON.stringify(control).slice(1, -1))}'`;
}
