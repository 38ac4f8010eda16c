import { LARGEST_NUMBER } from '../../../shared/data/table.ts';
import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { checkShape, columnarSource, type WholeColumn } from './columnar.ts';
import { plainNumber } from './numbers.ts';
import type { Cell, Source } from './source.ts';
import { nextLine, type Text } from './text.ts';

/** Zeros are left out. */
export function libsvmLine(label: Cell, values: Cell[], firstIndex = 1): string {
  return label + values.map((value, index) => (value === 0 ? '' : ` ${index + firstIndex}:${value ?? 'nan'}`)).join('');
}

/** As scikit-learn does, this counts the features from 1 unless an index is 0. */
function indexRange(texts: string[]): [first: number, last: number] {
  let [first, last] = [1, 1];
  for (const text of texts) {
    for (let colon = text.indexOf(':'); colon >= 0; colon = text.indexOf(':', colon + 1)) {
      const index = plainNumber(text.slice(text.lastIndexOf(' ', colon) + 1, colon), undefined);
      if (index === 0) first = 0;
      if (index > last) last = index;
    }
  }
  return [first, last];
}

/** The lines that hold a row: as written, as fields between spaces, and by number. */
function rowLines(body: string) {
  const lines = { written: [] as string[], texts: [] as string[], numbers: [] as number[] };
  for (let offset = 0, line = 1; offset < body.length; offset = nextLine(body, offset), line++) {
    const written = body.slice(offset, nextLine(body, offset)).trim();
    const text = written.split('#', 1)[0].replaceAll('\t', ' ');
    if (text === '') continue;
    lines.written.push(written);
    lines.texts.push(text);
    lines.numbers.push(line);
  }
  return lines;
}

/** `label index:value ...`. The columns reach at least over `range`, since a file names only those that it uses. */
export function libsvmSource(content: Text, file: string, extension: string, range = [1, 1]): Source {
  const { written, texts, numbers } = rowLines(content.body);
  const own = indexRange(texts);
  const [first, last] = [Math.min(own[0], range[0]), Math.max(own[1], range[1])];
  checkShape(texts.length, last - first + 2, file);
  const features = Array.from({ length: last - first + 1 }, () => new Float64Array(texts.length));
  const [labels, queries] = [new Float64Array(texts.length), new Float64Array(texts.length).fill(NaN)];
  const rowOfLastValue = new Int32Array(features.length).fill(-1);

  for (const [row, text] of texts.entries()) {
    const fail = (cause: string): never => {
      throw new InputError(cause, { file, line: numbers[row] });
    };
    const [label, ...fields] = text.split(' ');
    labels[row] = plainNumber(label, '.');
    if (Number.isNaN(labels[row]))
      fail(`a row of LIBSVM's format starts with one number, its class, not ${quoted(label)}`);
    for (const field of fields) {
      if (field === '') continue;
      const colon = field.indexOf(':');
      const index = plainNumber(field.slice(0, Math.max(colon, 0)), undefined) - first;
      const value = plainNumber(field.slice(colon + 1), '.');
      if (field.startsWith('qid:')) queries[row] = value;
      else if (!features[index] || !(Math.abs(value) <= LARGEST_NUMBER || /:nan$/i.test(field)))
        fail(`${quoted(field)} is not of the form index:number`);
      else if (rowOfLastValue[index] === row) fail(`index ${index + first} is given twice`);
      else [features[index][row], rowOfLastValue[index]] = [value, row];
    }
  }
  const columns: WholeColumn[] = features.map((values, index) => ({ name: `x${index + first}`, values, array: 'X' }));
  columns.push({ name: 'y', values: labels });
  if (!queries.every(Number.isNaN)) columns.push({ name: 'qid', values: queries, unused: true });
  return {
    ...columnarSource(file, columns),
    classColumn: features.length,
    sparse: { range: [first, last], widened: (wider) => libsvmSource(content, file, extension, wider) },
    extension,
    write: (rows) =>
      content.join(
        rows.map(({ cells, line }) =>
          line ? written[line - 1] : libsvmLine(cells[features.length], cells.slice(0, features.length), first),
        ),
      ),
  };
}
