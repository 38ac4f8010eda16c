import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { InputError, unknownName } from '../../../shared/errors.ts';
import { quotedList } from '../../../shared/wording.ts';
import type { ReadOptions } from '../read-options.ts';
import { arffSource } from './arff.ts';
import { decode, gunzip, type NamedBytes, readBytes, unzip } from './bytes.ts';
import { foldFileOf, isDataFile, OTHER_FORMATS, oneFilePerDataset } from './file-names.ts';
import { foldSetSource } from './fold-set.ts';
import { joinedSource } from './joined.ts';
import type { Source } from './source.ts';
import { textOf } from './text.ts';

const LIBSVM_ROW = /^(#.*\n)*[-+\d.,]+( qid:\d+)?[ \t]+\d+:[-+\d.eE]+([ \t]+\d+:|\s*\n)/;

async function sourceOf(stored: NamedBytes, options: ReadOptions): Promise<Source> {
  const { file } = stored;
  const content = /\.gz$/i.test(file) ? { file, bytes: gunzip(stored) } : stored;
  const extension = extname(file.replace(/\.gz$/i, '')).toLowerCase();
  if (OTHER_FORMATS.test(extension))
    throw new InputError(`${extension} files are not read; save the table as CSV, TSV, xlsx, ARFF or KEEL`, { file });
  if (/^\.xls[xm]$/.test(extension)) return (await import('./workbook.ts')).workbookSource(content, options);

  const text = textOf(decode(content, options.encoding));
  const firstStatement = /^[ \t]*([^\s%]\S*)/m.exec(text.body)?.[1] ?? '';
  if (extension === '.arff' || /^@(relation|attribute)$/i.test(firstStatement))
    return arffSource(text, file, extension || '.arff');
  if (!options.delimiter && LIBSVM_ROW.test(text.body.slice(0, 10_000)))
    throw new InputError('it is in the LIBSVM (svmlight) format, which is not read; save the table as CSV', { file });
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
  if (statSync(path).isDirectory())
    return sourceOfAll(oneDataset(pathsIn(path).filter(isDataFile), path).map(readBytes), options);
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
  return joinedSource(parts, ['train', 'test']);
}
