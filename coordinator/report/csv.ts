import Papa from 'papaparse';
import { FORMULA } from '../formula.ts';

const MOST_SPELLED = 100_000;

export type CsvRow = (string | number | undefined)[];

/** Lines of CSV. Numbers keep every digit; what is missing or not finite is left empty. */
export function csvText(rows: Iterable<CsvRow>): string {
  // Names repeat on every line, and so do the ratios of a fold's few counts, so each is spelled once.
  const spelled = new Map<CsvRow[number], string>();
  const field = (value: CsvRow[number]): string => {
    let text = spelled.get(value);
    if (text === undefined) {
      if (typeof value === 'string') text = Papa.unparse([[value]], { escapeFormulae: FORMULA });
      else text = Number.isFinite(value) ? String(value) : '';
      if (spelled.size < MOST_SPELLED) spelled.set(value, text);
    }
    return text;
  };
  const lines: string[] = [];
  for (const row of rows) lines.push(row.map(field).join(','));
  return [...lines, ''].join('\n');
}
