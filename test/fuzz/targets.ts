import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { loadDataset } from '../../coordinator/datasets/load.ts';
import { resolveStudy } from '../../coordinator/study/resolve.ts';
import { readStudyFile } from '../../coordinator/study/study-source.ts';
import { LARGEST_NUMBER } from '../../shared/data/table.ts';
import { silentLog } from '../../shared/log.ts';
import { Journal } from '../../shared/store/journal.ts';
import { mutationsOf } from './mutations.ts';

const typed = (name) => readFileSync(`${import.meta.dirname}/../coordinator/datasets/fixtures/typed/${name}`);

const ARFF = `% a comment
@relation 'two birds'
@attribute size numeric
@attribute 'wing\\'s colour' {red, "dark, blue"}
@attribute seen date "yyyy-MM-dd"
@attribute class {a,b}
@data
1.5,red,2024-01-02,a
?,"dark, blue",?,b % late
{0 2e1, 3 b}
`;

const KEEL = `@relation birds
@attribute size real [0.5, 9]
@attribute legs integer[1,4]
@attribute colour{red, blue}
@attribute class {a, b}
@inputs size, legs, colour
@outputs class
@data
1.5, 2, red, a
<null>, 4, blue, b
0.5, 1, ?, b
`;

const STUDY = `name: birds
datasets: [{path: "builtin:iris", name: other, ignore: [1]}]
folds: 3
noise: [0, 0.2]
encoding: {nominal: one-hot}
selectors:
  - none
  - &enn {method: enn, k: [1, 3]}
  - {chain: [*enn, {method: random, keep: 0.5}], label: both}
classifiers:
  - {method: knn, k: {from: 1, to: 9, step: 2}}
analysis: {metric: accuracy}
`;

const RECORDS = ['a', 'b', 'c'].map((field) => [field, `{"kind":"timing","host":"żółw ${field}"}`]);
const JOURNAL = RECORDS.map(([field, text]) => `\tg\t${field}\t${text}`).reduce(
  (file, body) => `${file}${crc32(body).toString(16).padStart(8, '0')}${body}\n`,
  'protosift-journal 1\n',
);

async function readTable(path) {
  const { rows, attributes, classes, labels } = (await loadDataset(path)).table;
  assert(rows > 0 && attributes.length > 0 && labels.length === rows);
  assert(labels.every((label) => label in classes));
  for (const { symbols, values } of attributes) {
    assert.equal(values.length, rows);
    assert(values.every((value) => (symbols ? value === -1 || value in symbols : !(Math.abs(value) > LARGEST_NUMBER))));
  }
}

/** No record is ever altered, and a damaged journal takes new ones. */
async function readJournal(path) {
  const added = { group: 'g', field: 'new', text: RECORDS[0][1] };
  const writer = new Journal(path, 'append', silentLog);
  await writer.write([added]).finally(() => writer.close());
  const reader = new Journal(path, 'read', silentLog);
  const [records] = await reader.read(['g']).finally(() => reader.close());
  assert.equal(records.get('new'), added.text);
  for (const [field, text] of records) if (field !== 'new') assert.equal(text, new Map(RECORDS).get(field));
}

async function readStudy(path) {
  const { manifest } = await resolveStudy(readStudyFile(path), {}, silentLog);
  assert(manifest.datasets.length > 0 && manifest.selectors.length > 0 && manifest.classifiers.length > 0);
}

const KEYWORDS = ['@attribute', '@data', '@inputs', '@outputs', 'relational', 'string', '<null>', 'size', 'class'];
const YAML = [
  '*enn',
  '<<',
  '!!binary',
  '!!set',
  '__proto__',
  'constructor',
  '.inf',
  'null',
  'true',
  '---',
  '{tune: []}',
];

/** For each kind of file: its name, its bytes, and a reader that checks what it read. */
export const TARGETS = {
  arff: ['case.arff', mutationsOf([ARFF], KEYWORDS), readTable],
  keel: ['case.dat', mutationsOf([KEEL], KEYWORDS), readTable],
  journal: ['case.journal', mutationsOf([JOURNAL]), readJournal],
  // Without a slash, no path or glob leaves the scratch folder.
  study: ['case.yaml', mutationsOf([STUDY], YAML).filter((bytes) => !bytes.includes('/')), readStudy],
  csv: ['case.csv', mutationsOf([typed('frame.csv')]), readTable],
  libsvm: ['case.libsvm', mutationsOf([typed('matrix.libsvm')], ['qid:']), readTable],
  npz: ['case.npz', mutationsOf([typed('matrix.npz'), typed('matrix-images.npz')]), readTable],
  parquet: [
    'case.parquet',
    mutationsOf(['frame-snappy', 'polars-lists'].map((name) => typed(`${name}.parquet`))),
    readTable,
  ],
};
