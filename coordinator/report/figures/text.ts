import { fontFor } from './fonts.ts';
import { printable } from './markup.ts';

const MAX_LABEL_LENGTH = 36;

/** Without kerning, which only narrows. A character that the font lacks gets the room of a wide one. */
export function textWidth(text: string, size: number): number {
  const font = fontFor(text);
  let squares = 0;
  for (const character of text) {
    const glyph = font.glyphForCodePoint(character.codePointAt(0) as number);
    squares += glyph && glyph.id > 0 ? glyph.advanceWidth / font.unitsPerEm : 1.25;
  }
  return squares * size;
}

const lettersOf = (name: string) => [...printable(name).normalize()];

/** A user's name as a figure shows it. A long one loses its middle, since variants tend to differ at the end. */
export function labelOf(name: string): string {
  const letters = lettersOf(name);
  const half = MAX_LABEL_LENGTH / 2;
  if (letters.length > MAX_LABEL_LENGTH) letters.splice(half, letters.length - 2 * half + 1, '…');
  return letters.join('');
}

/** Names that would get one label keep the part where they differ, and lose the middle of what they share. */
export function distinctLabels(names: string[]): string[] {
  const labels = names.map(labelOf);
  return names.map((name, index) => {
    const alike = [...new Set(names.filter((_, other) => labels[other] === labels[index]))].map(lettersOf);
    if (alike.length < 2) return labels[index];
    const letters = lettersOf(name);
    const sharedRun = (read: (word: string[], offset: number) => string | undefined) => {
      const length = letters.findIndex((_, offset) =>
        alike.some((word) => read(word, offset) !== read(letters, offset)),
      );
      return length < 0 ? letters.length : length;
    };
    const start = sharedRun((word, offset) => word[offset]);
    const end = Math.max(start, letters.length - sharedRun((word, offset) => word.at(-1 - offset)));
    const shortened = (part: string[], head: number, tail: number) =>
      part.length > head + tail + 1 ? [...part.slice(0, head), '…', ...part.slice(-tail)] : part;
    return [
      ...shortened(letters.slice(0, start), 12, 8),
      ...letters.slice(start, end),
      ...shortened(letters.slice(end), 4, 6),
    ].join('');
  });
}
