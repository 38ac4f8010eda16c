import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError, messageOf, OperationError, unknownName } from '../../../shared/errors.ts';
import { writeAtomically } from '../../../shared/write-atomically.ts';
import { openBytes, openFile, withTestFile } from '../formats/open.ts';
import type { ReadOptions } from '../formats/read-options.ts';
import { ClassChoiceError } from '../reading/class-column.ts';
import { type ReadTable, readTable } from '../reading/read-table.ts';
import { demoNames } from './demo.ts';
import { type Download, downloadKeel, downloadOpenml, keelAddress, openmlAddress } from './download.ts';
import { type CatalogueEntry, catalogue } from './entries.ts';

export interface LoadContext {
  /** False where no folds will be cut. One of KEEL's fold files is then read alone, and groups of rows do no harm. */
  forFolds?: boolean;
  dataDir?: string;
  log?: (line: string) => void;
}

export function cacheFolder(name = 'datasets'): string {
  const { PROTOSIFT_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return PROTOSIFT_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'protosift', name);
}

/** `keel:iris` lies at `keel/iris.dat`, gzipped or not. */
function plainPath(name: string, folder: string): string {
  return `${join(folder, ...name.split(':'))}${name.startsWith('keel:') ? '.dat' : '.arff'}`;
}

/** Where a catalogue dataset lies on this machine, if it does. */
export function storedPath(name: string, dataDir?: string): string | undefined {
  const folders = dataDir ? [dataDir, cacheFolder()] : [cacheFolder()];
  return folders.flatMap((folder) => [`${plainPath(name, folder)}.gz`, plainPath(name, folder)]).find(existsSync);
}

/** What OpenML said of a dataset's columns is kept beside its file. */
function columnsPath(dataPath: string): string {
  return dataPath.replace(/\.arff(\.gz)?$/, '.json');
}

function storedColumns(dataPath: string): Download['columns'] {
  const file = columnsPath(dataPath);
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  } catch (error) {
    throw new InputError(`it is damaged (${messageOf(error)}); delete it and the data file beside it`, { file });
  }
}

function mismatch({ source, sourceRowCount: rows }: ReadTable, entry: CatalogueEntry): string | undefined {
  const columns = entry.attributes + 1 + (entry.options?.ignore?.length ?? 0);
  if (rows === entry.rows && source.columns.length === columns) return undefined;
  return `it has ${rows} rows and ${source.columns.length} columns, but ${entry.name} has ${entry.rows} and ${columns}`;
}

async function downloadToCache(name: string, entry: CatalogueEntry | undefined, context: LoadContext): Promise<string> {
  const [service, key] = name.split(':');
  const id = entry?.openmlId ?? Number(key);
  const address = service === 'keel' ? keelAddress(key) : openmlAddress(id);
  const path = `${plainPath(name, cacheFolder())}.gz`;
  context.log?.(`downloading ${name} from ${address}`);
  try {
    const download = await (service === 'keel' ? downloadKeel(key) : downloadOpenml(id));
    if (entry) {
      const fault = mismatch(readTable(await openBytes(download, {}), entry.options ?? {}), entry);
      if (fault) throw new Error(fault);
    } else writeAtomically(columnsPath(path), JSON.stringify(download.columns));
    writeAtomically(path, gzipSync(download.bytes));
    return path;
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    const wanted = service === 'keel' ? `${key}.dat from that archive` : `the ARFF file of OpenML dataset ${id}`;
    const target = plainPath(name, context.dataDir ?? cacheFolder());
    throw new OperationError(`${name} could not be downloaded from ${address}: ${cause}. Put ${wanted} at ${target}`);
  }
}

/** A `keel:`, `uci:` or `openml:` dataset from the data folder, else from the cache, else downloaded. */
export async function readCatalogued(name: string, given: ReadOptions, context: LoadContext): Promise<ReadTable> {
  const entry = catalogue.find((known) => known.name === name);
  if (!entry && name.startsWith('openml:')) {
    if (!/^openml:[1-9]\d{0,8}$/.test(name))
      throw new InputError(`${name}: an OpenML dataset is named by its number, as in openml:61`);
  } else if (!entry)
    throw new InputError(unknownName('dataset', name, [...catalogue.map((known) => known.name), ...demoNames]));

  const { dataDir } = context;
  if (dataDir && !existsSync(dataDir)) throw new InputError('there is no such data folder', { file: dataDir });
  const path = storedPath(name, dataDir) ?? (await downloadToCache(name, entry, context));
  const source = await openFile(path, given);

  const known = entry ? entry.options : storedColumns(path);
  // OpenML may list columns to ignore that its file no longer has.
  const identifiers = (known?.ignore ?? []).filter((wanted) => source.columns.some((column) => column.name === wanted));
  const ignore = [...identifiers.filter((column) => column !== given.class), ...(given.ignore ?? [])];
  const targets = source.columns.filter((column) => String(known?.class).split(',').includes(column.name));
  if (targets.length > 1 && given.class === undefined)
    throw new ClassChoiceError(
      'it has several targets',
      targets.map((column) => column.name),
      { file: name },
    );
  if (targets.length > 1) for (const target of targets) target.unused = true;
  const options = { ...given, class: given.class ?? known?.class, ignore };
  const read = readTable(await withTestFile(source, given), options, context);
  const fault = entry && !given.test && mismatch(read, entry);
  if (fault) throw new InputError(`${fault}; replace the file, or name it by its path`, source);
  return read;
}
