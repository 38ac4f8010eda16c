import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { encodedWidth } from '../../shared/data/encoding.ts';
import type { Table } from '../../shared/data/table.ts';
import { packTable } from '../../shared/data/table-bytes.ts';
import { InputError } from '../../shared/errors.ts';
import { hashBytes } from '../../shared/hash.ts';
import type { Log } from '../../shared/log.ts';
import { classSizes } from '../../shared/numeric/points.ts';
import type { DatasetSpec, Manifest, Protocol } from '../../shared/study/manifest.ts';
import { oneFilePerDataset } from '../datasets/formats/file-names.ts';
import { LIMITS } from '../datasets/formats/limits.ts';
import type { ReadOptions } from '../datasets/formats/read-options.ts';
import { datasetNameOf, describeTable, isCatalogueName, type LoadedDataset, loadDataset } from '../datasets/load.ts';
import { copyNotes, prepareSplit, type SplitSettings, type SplitTable } from '../datasets/splitting.ts';
import { checkDistinct } from './entries.ts';
import { STUDY_LIMITS } from './limits.ts';
import { datasetEntrySchema } from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

export interface DatasetRequest {
  name: string;
  location: string;
  options: ReadOptions;
  path: KeyPath;
}

export interface LoadSettings {
  dataDir?: string;
  maxRows?: number;
  /** For a study of one table that is in memory: it stands in for the entry's file. */
  loaded?: LoadedDataset;
  /** The datasets of a run that is taken up again. One whose copies were apart there stays so. */
  earlier?: readonly DatasetSpec[];
}

export interface LoadedDatasets extends Pick<Manifest, 'datasets' | 'leftOut'> {
  /** Packed, by hash. */
  tables: Map<string, Uint8Array>;
}

function locationsOf(written: string, folder: string): string[] {
  if (isCatalogueName(written)) return [written];
  const inFolder = (path: string): string => (isAbsolute(path) ? path : join(folder, path));
  if (!isDynamicPattern(written) || existsSync(inFolder(written))) return [inFolder(written)];
  return oneFilePerDataset(globSync(written, { cwd: folder, absolute: isAbsolute(written) }).sort()).map(inFolder);
}

/** Expands globs and checks names; it reads no data. */
export function requestDatasets(source: StudySource, entries: readonly unknown[]): DatasetRequest[] {
  const requests = entries.flatMap((value, index) => {
    const path = ['datasets', index];
    const entry = checked(source, datasetEntrySchema, typeof value === 'string' ? { path: value } : value, path);
    const { path: written, name, ...options } = entry;
    const locations = locationsOf(written, source.folder);
    if ((options.test || options.labels) && locations.length > 1)
      throw source.mistake(path, `\`${options.test ? 'test' : 'labels'}\` needs one file, not all of "${written}"`);
    for (const key of ['test', 'labels'] as const)
      if (options[key] && !isAbsolute(options[key])) options[key] = join(source.folder, options[key]);
    if (locations.length === 0) throw source.mistake(path, `no file matches "${written}" (relative to the study file)`);
    return locations.map((location) => ({ name: name ?? datasetNameOf(location), location, options, path }));
  });
  if (requests.length > STUDY_LIMITS.datasets) {
    throw source.mistake(
      ['datasets'],
      `the study has ${requests.length} datasets; the limit is ${STUDY_LIMITS.datasets}`,
    );
  }
  checkDistinct(
    source,
    'dataset',
    'name',
    requests.map(({ name, path }) => [name, path]),
  );
  return requests;
}

/** A refusal's message goes on from the dataset's name. */
function prepareTable(table: Table, protocol: Protocol & SplitSettings, earlier?: DatasetSpec): SplitTable {
  const columns = encodedWidth(table, protocol.encoding);
  if (table.rows * columns > LIMITS.values) {
    const limit = `the limit is ${LIMITS.values.toLocaleString('en-US')} values`;
    throw new InputError(`has ${table.rows} rows of ${columns} columns once encoded, and ${limit}`);
  }
  const wasApart = earlier && !earlier.copies && earlier.hash === hashBytes(packTable(table));
  return prepareSplit(table, wasApart ? { ...protocol, copies: 'apart' } : protocol);
}

function skippedRowsOf(sourceRows: Int32Array): Pick<DatasetSpec, 'skippedRows'> {
  const skippedRows: number[] = [];
  sourceRows.forEach((source, row) => {
    while (row + skippedRows.length < source) skippedRows.push(row + skippedRows.length);
  });
  return skippedRows.length > 0 ? { skippedRows } : {};
}

function rareClassNotes({ labels, classes }: Table, folds: number): string[] {
  const rare = classSizes(labels, classes.length).filter((size) => size < folds).length;
  if (rare === 0) return [];
  return [
    `${rare === 1 ? '1 class has' : `${rare} classes have`} fewer rows than the ${folds} folds, so some folds lack a class`,
  ];
}

export async function loadDatasets(
  source: StudySource,
  requests: readonly DatasetRequest[],
  protocol: Protocol & SplitSettings,
  { dataDir, maxRows = Infinity, earlier, loaded: given }: LoadSettings,
  log: Log,
): Promise<LoadedDatasets> {
  const loaded: LoadedDatasets = { datasets: [], leftOut: [], tables: new Map() };
  for (const { name, location, options, path } of requests) {
    const { table, sourceRows, notes, generated } =
      given ??
      (await loadDataset(location, options, {
        dataDir,
        log: (line) => log.info(line),
      }).catch((error) => {
        // With no line of the data to blame, the entry is what must change.
        throw error instanceof InputError && error.line === undefined ? source.mistake(path, error.message) : error;
      }));
    if (table.rows > maxRows) {
      const reason = `more rows than --max-rows ${maxRows}`;
      loaded.leftOut.push({ name, reason });
      log.info(`${name}: left out: ${reason}`);
      continue;
    }
    let split: SplitTable;
    try {
      split = prepareTable(
        table,
        protocol,
        earlier?.find((dataset) => dataset.name === name),
      );
    } catch (error) {
      throw error instanceof InputError ? source.mistake(path, `dataset "${name}" ${error.message}`) : error;
    }

    const bytes = packTable(split.table);
    const spec: DatasetSpec = {
      name,
      hash: hashBytes(bytes),
      rows: table.rows,
      attributes: table.attributes.length,
      columns: encodedWidth(table, protocol.encoding),
      classes: table.classes,
      ...split.spec,
      ...skippedRowsOf(sourceRows),
      generated,
    };
    log.info(`${name}: ${[describeTable(table), ...copyNotes(spec)].join('; ')}`);
    const twin = loaded.datasets.find(({ hash }) => hash === spec.hash);
    const twinNotes = twin ? [`it is the same table as ${twin.name}, and so counts twice in ranks and tests`] : [];
    for (const note of [...notes, ...rareClassNotes(table, spec.folds), ...twinNotes]) log.warn(`${name}: ${note}`);
    loaded.datasets.push(spec);
    loaded.tables.set(spec.hash, bytes);
  }
  if (loaded.datasets.length === 0) throw source.mistake(['datasets'], `every dataset has more than ${maxRows} rows`);
  return loaded;
}
