import { extname } from 'node:path';
import { spreadsheetText } from '../../coordinator/datasets/formats/delimited.ts';
import type { Cell } from '../../coordinator/datasets/formats/source.ts';
import type { ReadTable } from '../../coordinator/datasets/reading/read-table.ts';
import { InputError } from '../../shared/errors.ts';
import type { Suspect } from '../../shared/methods/suspects/ranking.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import { refuseToReplace } from '../outputs/output-files.ts';

const FIELDS = ['row', 'label', 'suggested', 'score'] as const;

/** Checks the name before any work. The function that it gives writes suspects in their order, with their columns. */
export function reviewWriter(location: string, { source }: ReadTable, file: string): (suspects: Suspect[]) => void {
  const extension = extname(file).toLowerCase();
  if (extension !== '.csv' && extension !== '.tsv')
    throw new InputError('suspects are written as .csv or .tsv', { file });
  refuseToReplace([location, source.file], file);
  // Spreadsheets that write a decimal comma expect semicolons.
  const delimiter = extension === '.tsv' ? '\t' : source.decimal === ',' ? ';' : ',';
  const theirs = source.columns.map(({ name }) => name);
  const unique = (name: string): string => (theirs.includes(name) ? unique(`suspect-${name}`) : name);

  return (suspects) => {
    const lines = new Map(suspects.map((suspect) => [suspect.row, FIELDS.map((field): Cell => suspect[field])]));
    let row = 0;
    source.eachRow((cells) => {
      const line = lines.get(row);
      if (line) lines.set(row, line.concat(cells));
      row++;
    });
    const text = spreadsheetText([[...FIELDS.map(unique), ...theirs], ...lines.values()], delimiter, source.decimal);
    // Without the mark, Excel takes UTF-8 for a local code page.
    writeAtomically(file, /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text);
  };
}
