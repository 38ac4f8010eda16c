import Papa from 'papaparse';
import { FORMULA } from '../formula.ts';

export type CsvRow = (string | number | undefined)[];

/** Lines of CSV. Numbers keep every digit; what is missing or not finite is left empty. */
export function csvText(rows: Iterable<CsvRow>): string {
  // Names repeat on every line, so each is quoted once.
  const quoted = new Map<string, string>();
  const field = (value: CsvRow[number]): string => {
    if (typeof value !== 'string') return Number.isFinite(value) ? String(value) : '';
    if (!quoted.has(value)) quoted.set(value, Papa.unparse([[value]], { escapeFormulae: FORMULA }));
    return quoted.get(value) as string;
  };
  const lines: string[] = [];
  for (const row of rows) lines.push(`${row.map(field).join(',')}\n`);
  return lines.join('');
}
