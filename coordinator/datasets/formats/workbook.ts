import readWorkbook, { type Sheet } from 'read-excel-file/node';
import { InputError, messageOf, unknownName } from '../../../shared/errors.ts';
import { counted, quoted, quotedList } from '../../../shared/wording.ts';
import { checkLimit } from '../limits.ts';
import type { ReadOptions } from '../read-options.ts';
import { type NamedBytes, unzip } from './bytes.ts';
import { spreadsheetText } from './delimited.ts';
import { type Grid, gridSource } from './grid.ts';
import type { Cell, Source } from './source.ts';

/** The reader fills in every cell up to the furthest one, so a single far cell could use up the memory. */
async function checkSize(workbook: NamedBytes): Promise<void> {
  let cells = 0;
  for (const { bytes } of await unzip(workbook, (name) => /\.(xml|rels)$/.test(name))) {
    const xml = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of xml.matchAll(/\sr="([A-Z]+)(\d+)"[^<>/]*>/g)) {
      rows = Math.max(rows, Number(row));
      columns = Math.max(
        columns,
        [...letters].reduce((place, letter) => place * 26 + letter.charCodeAt(0) - 64, 0),
      );
    }
    cells += rows * columns;
    checkLimit('workbook cells', cells, workbook, ', counting up to the furthest one');
  }
}

function chooseSheet(sheets: Sheet[], wanted: ReadOptions['sheet'], file: string): Sheet {
  const names = sheets.map(({ sheet }) => sheet);
  if (wanted !== undefined) {
    const chosen = sheets[names.indexOf(String(wanted))] ?? sheets[Number(wanted) - 1];
    if (chosen) return chosen;
    throw new InputError(unknownName('sheet', String(wanted), names), { file });
  }
  const sizeOf = ({ data }: Sheet): number =>
    data.filter((row) => row.filter((cell) => cell !== null).length > 1).length;
  const tables = sheets.filter((sheet) => sizeOf(sheet) > 2);
  if (tables.length > 1)
    throw new InputError(
      `the sheets ${quotedList(tables.map(({ sheet }) => sheet))} all hold tables; choose one with \`sheet\``,
      { file },
    );
  if (sheets.length === 0) throw new InputError('it has no sheets', { file });
  return sheets.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0];
}

function cellOf(value: Sheet['data'][number][number]): Cell {
  if (value instanceof Date) return (value.toJSON() ?? '#DATE!').replace('T00:00:00.000Z', '');
  return typeof value === 'boolean' ? String(value).toUpperCase() : value;
}

export async function workbookSource(workbook: NamedBytes, options: ReadOptions): Promise<Source> {
  const { file, bytes } = workbook;
  await checkSize(workbook);
  const sheets = await readWorkbook(Buffer.from(bytes), { trim: false }).catch((error) => {
    throw new InputError(`it is damaged, or not an xlsx workbook (${messageOf(error)})`, { file });
  });
  const { sheet, data } = chooseSheet(sheets, options.sheet, file);
  const eachRow: Grid['eachRow'] = (visit) => {
    for (let row = options.skip ?? 0; row < data.length; row++) if (!visit(data[row].map(cellOf), row + 1)) return;
  };
  const write: Grid['write'] = (rows, decimal) =>
    spreadsheetText(
      rows.map(({ cells }) => cells),
      ',',
      decimal,
    );
  const source = gridSource({ file, maxRows: data.length, eachRow, extension: '.csv', write }, options);
  if (sheets.length > 1 && options.sheet === undefined)
    source.notes.add(`of ${counted(sheets.length, 'sheet')}, read ${quoted(sheet)}; \`sheet\` chooses another`);
  return source;
}
