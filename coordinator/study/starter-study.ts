import { join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { stringify } from 'yaml';
import { InputError } from '../../shared/errors.ts';
import { isDataFile, oneFilePerDataset } from '../datasets/formats/file-names.ts';
import { datasetNameOf, describeTable, isCatalogueName, loadDataset } from '../datasets/load.ts';
import { inNaturalOrder } from '../datasets/reading/natural-order.ts';

export const SCHEMA_FILE = 'study.schema.json';
const FOLDER_DEPTH = 2;

export interface StarterStudy {
  text: string;
  /** How many files it lists, and why others are listed only in comments. */
  datasets: number;
  problems: string[];
}

const SETTINGS = `
# \`protosift methods\` lists all selectors and classifiers, with their parameters.
selectors:
  - none # the baseline
  - enn
  - ib2
  - drop3
  - { method: random, keep: 0.1, label: random-0.1 }
  # - { method: renn, k: [1, 3] } # a list makes several selectors
  # - { python: ./mine.py:select } # your own

classifiers:
  - 1nn
  - knn # a bare name brings a default tuning grid
  - naive-bayes
  # - { method: svm, C: [1, 10, 100], gamma: [1, 3, 5] } # a list makes a grid
  # - random-forest

# These are the defaults.
folds: 10 # stratified
repeats: 1
tuning: nested # best-of-grid is faster, but optimistic
preprocess: per-fold # whole-dataset lets scaling and encoding see the test rows
copies: together # apart lets a row be tested after training on its copy
encoding: { nominal: class-rates, scale: range } # or one-hot; or standard, none, unit-length
seed: 1
analysis: { metric: accuracy, baseline: none, alpha: 0.05, correction: holm }
`;

/** A file's name or content must not break out of its comment. */
const comment = (text: string): string => `  # ${text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}`;

function dataFilesIn(folder: string): string[] {
  const found = globSync('**', { cwd: folder, deep: FOLDER_DEPTH, ignore: ['**/node_modules'] });
  // A folder with a ranks.csv holds the outputs of a run, which are no data.
  const outputs = found
    .filter((file) => /(^|\/)ranks\.csv$/.test(file))
    .map((file) => file.slice(0, -'ranks.csv'.length));
  const files = found.filter(
    (file) => isDataFile(file) && !outputs.some((output) => output && file.startsWith(output)),
  );
  return oneFilePerDataset(inNaturalOrder(files).map((file) => join(folder, file)));
}

/** A commented study of the data files in `folder`, to be saved in `studyFolder`. */
export async function starterStudy(folder: string, studyFolder: string): Promise<StarterStudy> {
  const files = dataFilesIn(folder);
  const names = files.map(datasetNameOf);
  const lines: string[] = [];
  const problems: string[] = [];
  for (const [place, file] of files.entries()) {
    const fromStudy = relative(studyFolder, file).replaceAll(sep, '/');
    const path = isCatalogueName(fromStudy) ? `./${fromStudy}` : fromStudy;
    const isNameShared = names.indexOf(names[place]) !== names.lastIndexOf(names[place]);
    const entry = `- ${stringify({ path, name: isNameShared ? relative(folder, file) : undefined }, { collectionStyle: 'flow', lineWidth: 0, blockQuote: false }).trim()}`;
    try {
      const { table, notes } = await loadDataset(file);
      lines.push(...[describeTable(table), ...notes].map(comment), `  ${entry}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
      lines.push(comment(`Not used yet: ${error.message}`), comment(entry));
    }
  }
  const datasets = files.length - problems.length;
  if (datasets === 0) lines.push('  - builtin:iris # stands in for your data');
  const text = `# yaml-language-server: $schema=./${SCHEMA_FILE}

# Paths are relative to this file. An entry also takes options, as in
#   { path: birds.xlsx, class: species, ignore: [id], nominal: [site] }
# and \`protosift datasets\` lists the benchmark datasets that can be named here.
datasets:
${lines.join('\n')}
${SETTINGS}`;
  return { text, datasets, problems };
}
