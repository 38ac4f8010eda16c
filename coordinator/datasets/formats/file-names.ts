import { basename, dirname } from 'node:path';

const FORMATS = 'csv|tsv|tab|txt|data|dat|arff|xlsx';
const DATA_FILE = new RegExp(`\\.((${FORMATS})(\\.gz)?|zip)$`, 'i');
const EXTENSIONS = new RegExp(`(?<=.)(\\.(${FORMATS}))?(\\.(gz|zip))?$`, 'i');

/** Neither read nor written. */
export const OTHER_FORMATS =
  /^\.(xls|xlsb|ods|numbers|parquet|pq|feather|arrow|orc|avro|rds|rda|rdata|sav|dta|sas7bdat|mat|npy|npz|pkl|pickle|h5|hdf5|sqlite|jsonl?|ndjson|xml|html|libsvm|svm|svmlight|bz2|xz|zst|7z|rar|tar|tgz)$/;

/** Leaves out hidden files, Excel's lock files, and what comes along with data in archives. */
export function isDataFile(path: string): boolean {
  return DATA_FILE.test(path) && !/^(\.|~\$|readme|licen[cs]e)|[-.]names\.txt$/i.test(basename(path));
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
