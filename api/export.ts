import { csvText } from '../coordinator/report/csv.ts';
import { type ExportGaps, selectionRows } from '../coordinator/report/selection-export.ts';
import { readRunFolder } from '../coordinator/results/run-folder.ts';
import { storedResults } from '../coordinator/results/stored-results.ts';
import type { Log } from '../shared/log.ts';
import { quotedList } from '../shared/wording.ts';

/** Hands `write` the CSV text of the rows that a run's selectors kept, piece by piece. Says whether it is whole. */
export async function exportSelections(
  folder: string,
  write: (text: string) => void | Promise<void>,
  log: Log,
): Promise<boolean> {
  const { layout, journal } = readRunFolder(folder, log);
  const gaps: ExportGaps = { prototypes: new Set(), unfinished: new Set() };
  try {
    for await (const rows of selectionRows(storedResults(layout, journal), gaps)) await write(csvText(rows));
  } finally {
    journal.close();
  }
  const { prototypes, unfinished } = gaps;
  if (prototypes.size > 0) log.info(`left out, since prototypes have no row numbers: ${quotedList([...prototypes])}`);
  if (unfinished.size > 0) log.warn(`some folds failed or are not computed yet: ${quotedList([...unfinished])}`);
  return unfinished.size === 0;
}
