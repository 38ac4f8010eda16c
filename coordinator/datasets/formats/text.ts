const BYTE_ORDER_MARK = '\ufeff';

export interface Text {
  /** With `\n` for every kind of line end, and no byte-order mark. */
  body: string;
  /** Lines as a file with the original's line ends and byte-order mark. */
  join(lines: string[]): string;
}

export function textOf(decoded: string): Text {
  const start = decoded.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const lineEnd = decoded.includes('\r\n') ? '\r\n' : '\n';
  return {
    body: decoded.slice(start.length).replace(/\r\n?/g, '\n'),
    join: (lines) => start + lines.join(lineEnd) + lineEnd,
  };
}

/** Where the line after the one at `offset` starts. */
export function nextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function countFilledLines(text: string): number {
  let count = 0;
  for (let offset = 0; offset < text.length; offset = nextLine(text, offset)) if (text[offset] !== '\n') count++;
  return count;
}
