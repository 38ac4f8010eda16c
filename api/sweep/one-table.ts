// Sweeps of a table that is in memory, which write no outputs: the engine behind `shrink` and `advise --verify`.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clearFailures } from '../../coordinator/dispatch/steering.ts';
import { RunFolder } from '../../coordinator/results/run-folder.ts';
import type { RunResults } from '../../coordinator/results/run-results.ts';
import { storedResults } from '../../coordinator/results/stored-results.ts';
import { type ResolvedStudy, resolveStudy } from '../../coordinator/study/resolve.ts';
import type { StudyInput } from '../../coordinator/study/schema.ts';
import { argumentSource } from '../../coordinator/study/study-source.ts';
import type { Table } from '../../shared/data/table.ts';
import { silentLog } from '../../shared/log.ts';
import { allRows } from '../../shared/numeric/points.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import type { Slot } from '../../worker/pool/slot.ts';
import { computeHere } from './embedded.ts';
import type { Watcher } from './settings.ts';

export function resolveTableStudy(
  table: Table,
  study: Omit<StudyInput, 'datasets'>,
  python?: string,
): Promise<ResolvedStudy> {
  const loaded = { table, sourceRows: allRows(table.rows), notes: [], generated: false };
  const source = { ...argumentSource, value: { ...study, datasets: ['data'] } };
  return resolveStudy(source, { python, loaded }, silentLog);
}

/** Computes what the folder lacks, and what failed there. */
export async function sweepTable(
  study: ResolvedStudy,
  folder: RunFolder,
  options: { threads?: number; slots?: Slot[] },
  watcher: Watcher,
): Promise<RunResults> {
  const layout = new RunLayout(study.manifest);
  await clearFailures(layout, folder.journal);
  await computeHere(layout, study, folder, options, watcher);
  return storedResults(layout, folder.journal);
}

export async function inTemporaryFolder<Result>(use: (folder: RunFolder) => Promise<Result>): Promise<Result> {
  const folder = new RunFolder(mkdtempSync(join(tmpdir(), 'protosift-')), silentLog);
  try {
    return await use(folder);
  } finally {
    folder.close();
    rmSync(folder.path, { recursive: true, force: true });
  }
}
