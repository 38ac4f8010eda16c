import type { Sheet } from 'read-excel-file/node';
import { InputError } from '../../../shared/errors.ts';
import { checkLimit } from './limits.ts';
import type { ReadOptions } from './read-options.ts';
import type { Source } from './source.ts';

/** The row and the column of a cell such as `C2`, from 0. */
function addressOf(name: string): [row: number, column: number] {
  const [, letters = '', row] = /^([A-Z]+)(\d+)$/.exec(name) ?? [];
  return [Number(row) - 1, [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

/** The reader fills in every cell up to the furthest one, so a single far cell could use up the memory. */
export function filledSize(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, name] of xml.matchAll(/\sr="([A-Z]+\d+)"[^<>/]*>/g)) {
    const [row, column] = addressOf(name);
    [rows, columns] = [Math.max(rows, row + 1), Math.max(columns, column + 1)];
  }
  return rows * columns;
}

/** The reader tells nothing of merged cells and formulas, so they are looked up in the sheet's XML. */
export function sheetXml(parts: Map<string, string>, sheetIndex: number): string {
  const [, id] =
    [...(parts.get('xl/workbook.xml') ?? '').matchAll(/<(?:\w+:)?sheet\s[^<>]*:id="([^"]*)"/g)][sheetIndex] ?? [];
  const link = parts
    .get('xl/_rels/workbook.xml.rels')
    ?.split('<')
    .find((tag) => tag.includes(`Id="${id}"`));
  return parts.get(`xl/${/Target="(?:\/xl\/)?([^"]*)"/.exec(link ?? '')?.[1]}`) ?? '';
}

/** A merged cell stands for all that it covers, except that a title or a footnote is not repeated across. */
export function fillMerged(data: Sheet['data'], xml: string, file: string): void {
  let filled = 0;
  for (const [, from, to] of xml.matchAll(/mergeCell ref="(\w+):(\w+)"/g)) {
    const [[top, left], [bottom, right]] = [addressOf(from), addressOf(to)];
    const end = data[top]?.some((cell) => typeof cell === 'number') ? right : left;
    for (const cells of data.slice(top, bottom + 1)) {
      cells.fill(data[top][left], left, end + 1);
      filled += Math.max(1, Math.min(end + 1, cells.length) - left);
    }
    checkLimit('workbook cells', filled, { file }, ' in merged ranges');
  }
}

/** The cells whose formula no spreadsheet has computed. openpyxl stores no value, and XlsxWriter stores 0. */
export function uncomputedCells(xml: string, awaitsComputing: boolean): string[] {
  const formulas = [...xml.matchAll(/<c r="(\w+)"([^<>]*)><f\b[^<>]*>(?:[^<]*<\/f>)?(?:<v>([^<]*))?/g)];
  const areStandIns = awaitsComputing && formulas.every(([, , , value]) => !value || value === '0');
  return formulas
    .filter(([, , type, value]) => areStandIns || (!value && !type.includes('"str"')))
    .map(([, name]) => name);
}

export function checkComputed(source: Source, uncomputed: string[], { ignore = [] }: ReadOptions): void {
  const isIgnored = (column: number): boolean =>
    ignore.some((name) => [source.columns[column]?.name, String(column + 1)].includes(String(name)));
  const byLine = new Map(
    uncomputed.filter((name) => !isIgnored(addressOf(name)[1])).map((name) => [addressOf(name)[0] + 1, name]),
  );
  if (byLine.size === 0) return;
  const remedy = 'open and save the workbook in a spreadsheet program, or list the column under `ignore`';
  source.eachRow((_, line) => {
    if (byLine.has(line))
      throw new InputError(`the formula in ${byLine.get(line)} has never been computed; ${remedy}`, {
        file: source.file,
        line,
      });
  });
}
