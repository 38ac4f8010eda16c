import fc from 'fast-check';

const NUMBERS = ['0', '-1', '1e999', '1e-999', '4294967296', '99999999999999999999', 'NaN', '.5', '\xff\xff\xff\x7f'];
const MARKS = [...' \t\n\r\0,:;\'"\\%#?*&!{}[]()@-', '\xef\xbb\xbf', '\xc3\xa9', '\xed\xa0\x80'];

/** Sound files with a few edits, which reach further into a parser than random bytes do; and random bytes too. */
export function mutationsOf(samples, words = []) {
  const texts = samples.map((sample) => Buffer.from(sample).toString('latin1'));
  const piece = fc.oneof(
    fc.constantFrom('', ...NUMBERS, ...MARKS, ...words),
    fc.uint8Array({ minLength: 1, maxLength: 4 }).map((bytes) => String.fromCharCode(...bytes)),
  );
  const edit = fc.record({
    // Without `noBias`, most edits would fall on the first bytes.
    at: fc.noBias(fc.nat(999_999)),
    kind: fc.constantFrom('insert', 'overwrite', 'overwrite', 'word', 'word', 'repeat', 'cut'),
    piece,
    times: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 20_000),
    length: fc.nat(40),
  });
  const apply = (text, { at, kind, piece, times, length }) => {
    const start = Math.floor((at / 1e6) * text.length);
    const [before, after] = [text.slice(0, start), text.slice(start)];
    if (kind === 'insert') return before + piece.repeat(times) + after;
    if (kind === 'overwrite') return before + piece + after.slice(piece.length);
    if (kind === 'word') return before + after.replace(/[\w.]+/, () => piece);
    return kind === 'repeat' ? before + after.slice(0, length).repeat(times) + after : before + after.slice(length);
  };
  const edited = fc
    .tuple(fc.constantFrom(...texts), fc.oneof(fc.tuple(edit), fc.array(edit, { maxLength: 4 })))
    .map(([text, edits]) => Buffer.from(edits.reduce(apply, text), 'latin1'));
  return fc.oneof({ arbitrary: edited, weight: 20 }, { arbitrary: fc.uint8Array().map(Buffer.from), weight: 1 });
}
