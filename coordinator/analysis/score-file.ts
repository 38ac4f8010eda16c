import { openFile } from '../../shared/data/formats/open.ts';
import type { ReadOptions } from '../../shared/data/read-options.ts';
import { attributesOf } from '../../shared/data/reading/attributes.ts';
import { collect } from '../../shared/data/reading/collect.ts';
import { isBlank, missingTest } from '../../shared/data/reading/missing.ts';
import { looksNumeric } from '../../shared/data/reading/numbers.ts';
import { InputError } from '../../shared/errors.ts';
import type { Scores } from './compare.ts';

/** A closing row of a published table. Counted as a dataset, it would inflate every test. */
const SUMMARY = /^(mean|median|average|avg\.?|overall|total|std\.?|((mean|average|avg\.?) )?ranks?|wins):?$/i;

/** Reads a table with a row for each dataset, its name first, and a column for each method. */
export async function readScoreFile(file: string, options: ReadOptions): Promise<Scores & { notes: string[] }> {
  const source = await openFile(file, { ...options, header: true }, { wholeFoldSet: false });
  const isUsed = (place: number) =>
    source.columns[place].name || source.firstRows.some((cells) => !isBlank(cells[place]));
  const [nameColumn, ...methodColumns] = [...source.columns.keys()].filter(isUsed);
  const methods = methodColumns.map((place) => source.columns[place].name);
  if (methods.slice(0, 2).join() === 'selector,classifier') {
    throw new InputError(
      "these are a run's scores, a row per result; use `protosift report` on the run's folder",
      source,
    );
  }
  const unnamed = methodColumns.find((place) => !source.columns[place].name);
  if (unnamed !== undefined) throw new InputError(`column ${unnamed + 1} has scores but no method's name`, source);

  const nameIn = (cells: unknown[]) =>
    String(cells[nameColumn] ?? '')
      .normalize()
      .replace(/\s+/g, ' ')
      .trim();
  const missing = missingTest(options.missing);
  const requests = methodColumns.map((place) => ({ place, asText: false }));
  const isSummary = (cells: unknown[]) => SUMMARY.test(nameIn(cells));
  const collected = collect(source, requests, missing, isSummary);
  const lines = new Map<string, number>();
  source.eachRow((cells, line) => {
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
  if (datasets.some((name) => looksNumeric(name) && /\d[.,]\d/.test(name))) {
    throw new InputError('the first column holds scores, but must name the datasets', source);
  }

  const common = { rows: collected.rows, given: 'numeric', missing, options, source } as const;
  const columns = methodColumns.map((place, method) => ({ place, name: methods[method], ...common }));
  const attributes = attributesOf(columns, collected.columns, isSummary);
  const scores = datasets.map((_, row) => attributes.map(({ values }) => values[row]));
  return { methods, datasets, scores, notes: [...source.notes] };
}
