import { basename, dirname, extname } from 'node:path';
import type { Source } from './source.ts';

const FORMATS = 'csv|tsv|tab|txt|data|dat|arff|xlsx|parquet|pq|npz|libsvm|svm|svmlight';
const DATA_FILE = new RegExp(`\\.((${FORMATS})(\\.gz)?|zip)$`, 'i');
const EXTENSIONS = new RegExp(`(?<=.)(\\.(${FORMATS}|npy))?(\\.(gz|zip))?$`, 'i');

export const BINARY_FORMATS = /^\.(parquet|pq|np[yz])$/;
export const LIBSVM_FORMAT = /^\.(libsvm|svm|svmlight)$/;

/** Neither read nor written. */
export const OTHER_FORMATS =
  /^\.(xls|xlsb|ods|numbers|feather|arrow|orc|avro|rds|rda|rdata|sav|dta|sas7bdat|mat|pkl|pickle|h5|hdf5|sqlite|jsonl?|ndjson|xml|html|bz2|xz|zst|7z|rar|tar|tgz)$/;

/** Leaves out hidden files, Excel's lock files, and what comes along with data in archives. */
export function isDataFile(path: string): boolean {
  return DATA_FILE.test(path) && !/^(\.|~\$|readme|licen[cs]e)|[-.]names\.txt$/i.test(basename(path));
}

/** In lower case, and before any `.gz`. */
export function extensionOf(path: string): string {
  return extname(path.replace(/\.gz$/i, '')).toLowerCase();
}

/** The format that suits rows of this source best. */
export function ownExtension({ file, extension }: Source): string {
  return BINARY_FORMATS.test(extensionOf(file)) ? extensionOf(file) : extension;
}

export function stemOf(path: string): string {
  return basename(path).replace(EXTENSIONS, '');
}

/** One file of KEEL's ready-made folds, such as `iris-10-1tra.dat`. */
export interface FoldFile {
  /** `iris-10` */
  name: string;
  /** The same for all files of one set. */
  set: string;
  folds: number;
  fold: number;
  isTest: boolean;
}

export function foldFileOf(path: string): FoldFile | undefined {
  const parts = /^(.+-(\d+)(?:dobscv)?)-(\d+)(tra|tst)\.dat(\.gz)?$/i.exec(basename(path));
  if (!parts) return undefined;
  const [, name, folds, fold, part] = parts;
  return { name, set: `${dirname(path)}/${name}`, folds: Number(folds), fold: Number(fold), isTest: /tst/i.test(part) };
}

/** Of each set of fold files, only the first is left: it stands for the whole set. */
export function oneFilePerDataset(paths: string[]): string[] {
  const sets = paths.map((path) => foldFileOf(path)?.set);
  return paths.filter((_, index) => sets[index] === undefined || sets.indexOf(sets[index]) === index);
}
