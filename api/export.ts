import { csvText } from '../coordinator/report/csv.ts';
import { type ExportGaps, selectionRows } from '../coordinator/report/selection-export.ts';
import { readRunFolder } from '../coordinator/results/run-folder.ts';
import { storedResults } from '../coordinator/results/stored-results.ts';
import type { Log } from '../shared/log.ts';
import { quotedList } from '../shared/wording.ts';
import { predictionRows } from './reproduce/predictions.ts';
import { type ReopenOptions, reopen } from './reproduce/reopen.ts';

/** Hands `write` the CSV text of a run's kept rows or predictions, piece by piece. Says whether it is whole. */
export async function exportRun(
  folder: string,
  what: 'selections' | 'predictions',
  { write, ...options }: ReopenOptions & { write(text: string): void | Promise<void> },
  log: Log,
): Promise<boolean> {
  const { layout, journal } = readRunFolder(folder, log);
  const gaps: ExportGaps = { prototypes: new Set(), unfinished: new Set() };
  try {
    const batches =
      what === 'selections'
        ? selectionRows(storedResults(layout, journal), gaps)
        : predictionRows(layout, journal, await reopen(folder, layout.manifest, options, log), {
            ...options,
            log,
            gaps,
          });
    for await (const rows of batches) await write(csvText(rows));
  } finally {
    journal.close();
  }
  const { prototypes, unfinished } = gaps;
  if (prototypes.size > 0) log.info(`left out, since prototypes have no row numbers: ${quotedList([...prototypes])}`);
  if (unfinished.size > 0) log.warn(`some folds failed or are not computed yet: ${quotedList([...unfinished])}`);
  return unfinished.size === 0;
}
