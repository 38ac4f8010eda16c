import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, unknownName } from '../../../shared/errors.ts';
import { quotedList } from '../../../shared/wording.ts';
import { arffSource } from './arff.ts';
import { decode, gunzip, type NamedBytes, readBytes } from './bytes.ts';
import {
  BINARY_FORMATS,
  extensionOf,
  foldFileOf,
  isDataFile,
  LIBSVM_FORMAT,
  OTHER_FORMATS,
  oneFilePerDataset,
} from './file-names.ts';
import { foldSetSource } from './fold-set.ts';
import { joinedSource } from './joined.ts';
import type { ReadOptions } from './read-options.ts';
import type { Source } from './source.ts';
import { textOf } from './text.ts';

const LIBSVM_ROW = /^(#.*\n|[-+\d.]* *\n)*[-+\d.,]+( qid:\d+)?[ \t]+\d+:[-+\d.eE]+([ \t]+\d+:|\s*\n)/;

async function sourceOf(stored: NamedBytes, options: ReadOptions): Promise<Source> {
  const { file } = stored;
  const content = /\.gz$/i.test(file) ? { file, bytes: gunzip(stored) } : stored;
  const extension = extensionOf(file);
  if (BINARY_FORMATS.test(extension))
    throw new InputError(`${extension} files are read only by their own path; unpack it`, { file });
  if (OTHER_FORMATS.test(extension))
    throw new InputError(`${extension} files are not read; save the table as CSV or Parquet`, { file });
  if (/^\.xls[xm]$/.test(extension)) return (await import('./workbook.ts')).workbookSource(content, options);

  const text = textOf(decode(content, options.encoding));
  const firstStatement = /^[ \t]*([^\s%]\S*)/m.exec(text.body)?.[1] ?? '';
  if (extension === '.arff' || /^@(relation|attribute)$/i.test(firstStatement))
    return arffSource(text, file, extension || '.arff');
  if (LIBSVM_FORMAT.test(extension) || (!options.delimiter && LIBSVM_ROW.test(text.body.slice(0, 10_000))))
    return (await import('./libsvm.ts')).libsvmSource(text, file, extension || '.libsvm');
  return (await import('./delimited.ts')).delimitedSource(text, file, extension || '.csv', options);
}

async function sourceOfAll(files: NamedBytes[], options: ReadOptions): Promise<Source> {
  const sources = await Promise.all(files.map((file) => sourceOf(file, options)));
  return sources.length === 1 ? sources[0] : foldSetSource(sources);
}

/** The names in a folder or an archive that make up its one dataset. */
function oneDataset(names: string[], file: string): string[] {
  const tables = names.filter((name) => !/\.txt$/i.test(name));
  const chosen = tables.length > 0 ? tables : names;
  const datasets = oneFilePerDataset(chosen).map((name) => basename(name));
  if (datasets.length === 1) return chosen;
  const cause =
    datasets.length === 0
      ? 'it holds no data file'
      : `it holds several datasets (${quotedList(datasets)}); name one file`;
  throw new InputError(cause, { file });
}

/** A file's content in any of the formats, zip archives among them. */
export async function openBytes(stored: NamedBytes, options: ReadOptions): Promise<Source> {
  if (!/\.zip$/i.test(stored.file)) return sourceOf(stored, options);
  const { unzip } = await import('./zip.ts');
  const entries = await unzip(stored, (name) => isDataFile(name) && !/\.(zip|gz)$/i.test(name));
  const names = oneDataset(
    entries.map(({ file }) => file),
    stored.file,
  );
  return sourceOfAll(
    entries.filter(({ file }) => names.includes(file)),
    options,
  );
}

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** With `forFolds`, one of KEEL's fold files stands for all of its set that lie beside it. */
export async function openFile(path: string, options: ReadOptions, { forFolds = true } = {}): Promise<Source> {
  if (!existsSync(path)) {
    const others = pathsIn(dirname(path))
      .filter(isDataFile)
      .map((other) => basename(other));
    throw new InputError(others.length > 0 ? unknownName('file', basename(path), others) : 'there is no such file', {
      file: path,
    });
  }
  if (statSync(path).isDirectory()) {
    const files = oneDataset(pathsIn(path).filter(isDataFile), path);
    return files.length === 1 && statSync(files[0]).isFile()
      ? openFile(files[0], options)
      : sourceOfAll(files.map(readBytes), options);
  }
  if (/\.npy$/i.test(path)) return (await import('./numpy.ts')).npySource(path, options);
  if (options.labels !== undefined) throw new InputError('`labels` is only for an .npy file', { file: path });
  if (/\.npz$/i.test(path)) return (await import('./numpy.ts')).npzSource(path, options);
  if (/\.(parquet|pq)$/i.test(path)) return (await import('./parquet.ts')).parquetSource(path);
  const name = forFolds && !options.test ? foldFileOf(path)?.name : undefined;
  const set = name ? pathsIn(dirname(path)).filter((other) => foldFileOf(other)?.name === name) : [];
  return set.length > 1 ? sourceOfAll(set.map(readBytes), options) : openBytes(readBytes(path), options);
}

/** The source, followed by the rows of any `test` file. */
export async function withTestFile(source: Source, options: ReadOptions): Promise<Source> {
  const { test } = options;
  if (test === undefined) return source;
  if (options.foldColumn !== undefined)
    throw new InputError('`test` and `foldColumn` both split the rows; keep one', source);
  const parts = [source, await openFile(test, options, { forFolds: false })];
  if (parts.some(({ files }) => files)) throw new InputError('`test` needs single files, not a set of folds', source);
  if (resolve(source.file) === resolve(test)) throw new InputError('`test` names the training file itself', source);
  const [train, tested] = parts.map(({ sparse }) => sparse);
  return joinedSource(train && tested ? [train.widened(tested.range), tested.widened(train.range)] : parts, [
    'train',
    'test',
  ]);
}
