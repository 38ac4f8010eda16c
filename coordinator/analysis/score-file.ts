import { InputError } from '../../shared/errors.ts';
import { quotedList } from '../../shared/wording.ts';
import { type MissingTest, missingTest } from '../datasets/formats/missing.ts';
import { looksNumeric } from '../datasets/formats/numbers.ts';
import { openFile } from '../datasets/formats/open.ts';
import type { ReadOptions } from '../datasets/formats/read-options.ts';
import type { Cell, Source } from '../datasets/formats/source.ts';
import { attributesOf } from '../datasets/reading/attributes.ts';
import { collect } from '../datasets/reading/collect.ts';
import type { Scores } from './compare.ts';

/** A closing row of a published table. Counted as a dataset, it would inflate every test. */
const SUMMARY = /^(mean|median|average|avg\.?|overall|total|std\.?|((mean|average|avg\.?) )?ranks?|wins):?$/i;

/** Which column names the datasets, and which hold scores. Columns of remarks are neither. */
function columnRoles(source: Source, missing: MissingTest): { nameColumn: number; methodColumns: number[] } {
  const textsIn = (index: number) =>
    source.firstRows.flatMap((cells) => (missing.asNumber(cells[index]) ? [] : [String(cells[index])]));
  const used = [...source.columns.keys()].filter((index) => source.columns[index].name || textsIn(index).length > 0);
  const wordy = used.filter((index) => {
    const texts = textsIn(index);
    return texts.length > 0 && texts.every((text) => /^\s*\p{L}/u.test(text) && !looksNumeric(text));
  });
  const startsWithScores = textsIn(used[0]).some((text) => looksNumeric(text) && /\d[.,]\d/.test(text));
  const nameColumn = startsWithScores ? wordy.at(0) : used[0];
  if (nameColumn === undefined)
    throw new InputError('the first column holds scores, but must name the datasets', source);

  const others = used.filter((index) => index !== nameColumn);
  const nameOf = (index: number) => source.columns[index].name;
  if (others.slice(0, 2).map(nameOf).join() === 'selector,classifier') {
    throw new InputError(
      "these are a run's scores, a row per result; use `protosift report` on the run's folder",
      source,
    );
  }
  const remarks = others.filter((index) => wordy.includes(index));
  if (remarks.length > 0) source.notes.add(`left out ${quotedList(remarks.map(nameOf))}, with words and no scores`);
  const methodColumns = others.filter((index) => !wordy.includes(index));
  const unnamed = methodColumns.find((index) => !nameOf(index));
  if (unnamed !== undefined) throw new InputError(`column ${unnamed + 1} has scores but no method's name`, source);
  return { nameColumn, methodColumns };
}

/** Reads a table with a row for each dataset, its name first, and a column for each method. */
export async function readScoreFile(file: string, options: ReadOptions): Promise<Scores & { notes: string[] }> {
  const source = await openFile(file, { ...options, header: true }, { forFolds: false });
  const missing = missingTest(options.missing);
  const { nameColumn, methodColumns } = columnRoles(source, missing);
  const methods = methodColumns.map((index) => source.columns[index].name);

  const nameIn = (cells: Cell[]) =>
    String(cells[nameColumn] ?? '')
      .normalize()
      .replace(/\s+/g, ' ')
      .trim();
  const requests = methodColumns.map((index) => ({ index, asText: false }));
  const isSummary = (cells: Cell[]) => SUMMARY.test(nameIn(cells));
  const isEmpty = (cells: Cell[]) => cells.every((cell) => missing.asNumber(cell));
  const isLeftOut = (cells: Cell[]) => isSummary(cells) || isEmpty(cells);
  const collected = collect(source, requests, missing, isLeftOut);
  const lines = new Map<string, number>();
  source.eachRow((cells, line) => {
    if (isEmpty(cells)) return;
    const name = nameIn(cells);
    if (name === '') throw new InputError("the row has no dataset's name", { file, line });
    if (lines.has(name)) {
      throw new InputError(`dataset ${JSON.stringify(name)} is on line ${lines.get(name)} too; give one row for each`, {
        file,
        line,
      });
    }
    if (isSummary(cells))
      source.notes.add(`left out line ${line}, ${JSON.stringify(name)}, as a summary of the others`);
    else lines.set(name, line);
  });
  const datasets = [...lines.keys()];

  const common = { rows: collected.rows, given: 'numeric', missing, options, source } as const;
  const columns = methodColumns.map((index, method) => ({ index, name: methods[method], ...common }));
  const attributes = attributesOf(columns, collected.columns, isLeftOut);
  const scores = datasets.map((_, row) => attributes.map(({ values }) => values[row]));
  return { methods, datasets, scores, notes: [...source.notes] };
}
