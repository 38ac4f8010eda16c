import readWorkbook, { type Sheet } from 'read-excel-file/node';
import { InputError, unknownName } from '../../../shared/errors.ts';
import { counted, quoted, quotedList } from '../../../shared/wording.ts';
import { type NamedBytes, orDamaged } from './bytes.ts';
import { spreadsheetText } from './delimited.ts';
import { type Grid, gridSource } from './grid.ts';
import { checkLimit } from './limits.ts';
import type { ReadOptions } from './read-options.ts';
import { checkComputed, filledSize, fillMerged, sheetXml, uncomputedCells } from './sheet-xml.ts';
import type { Cell, Source } from './source.ts';
import { unzip } from './zip.ts';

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
  const entries = await unzip(workbook, (name) => /\.(xml|rels)$/.test(name));
  const parts = new Map(
    entries.map((entry) => [entry.file.slice(file.length + 1), Buffer.from(entry.bytes).toString('latin1')]),
  );
  const size = [...parts.values()].reduce((cells, xml) => cells + filledSize(xml), 0);
  checkLimit('workbook cells', size, workbook, ', counting up to the furthest one');
  const found = await orDamaged(file, 'an xlsx workbook', () => readWorkbook(Buffer.from(bytes), { trim: false }));
  // A chart sheet comes with no data.
  const sheets = found.map(({ sheet, data = [] }) => ({ sheet, data }));
  const { sheet, data } = chooseSheet(sheets, options.sheet, file);
  const xml = sheetXml(
    parts,
    sheets.findIndex((other) => other.data === data),
  );
  fillMerged(data, xml, file);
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
  checkComputed(source, uncomputedCells(xml, /fullCalcOnLoad="1"/.test(parts.get('xl/workbook.xml') ?? '')), options);
  if (sheets.length > 1 && options.sheet === undefined)
    source.notes.add(`of ${counted(sheets.length, 'sheet')}, read ${quoted(sheet)}; \`sheet\` chooses another`);
  return source;
}
