// Prints the tables of docs/results/comparison.md, and fails if the run is further from the paper's Table 3 than allowed.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/conformance/against-comparison-paper.ts RUN_FOLDER
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { analyse } from '../../coordinator/analysis/analyse.ts';
import { scoreRun } from '../../coordinator/analysis/scores.ts';
import { viewOf } from '../../coordinator/analysis/view.ts';
import { openRunFolder } from '../../coordinator/results/run-folder.ts';
import { midRanks } from '../../coordinator/statistics/ranks.ts';
import { mean, sum } from '../../coordinator/statistics/sums.ts';
import { printTable } from '../bench/measure.ts';
import { referencePath } from '../support/reference.ts';

const MEASURES = ['compression', '1-NN', 'kNN', 'Naive Bayes', 'GLM', 'C4.5', 'Random Forest', 'SVM'];
const NEAR_POINTS = 2;
const LARGE_ROWS = 2_000;

const paper = Papa.parse(readFileSync(referencePath('papers/comparison-table3.csv'), 'utf8'), {
  header: true,
  dynamicTyping: true,
  skipEmptyLines: true,
}).data;
const results = await openRunFolder(process.argv[2]);
const labels = results.manifest.selectors.map(({ label }) => label);
const papersCell = (label, measure) => paper.find((row) => row.method === label && row.measure === MEASURES[measure]);
const papersColumn = (measure, field) => labels.map((label) => papersCell(label, measure)[field]);
const percent = (fraction) => (100 * fraction).toFixed(1);

async function analysed(isWanted) {
  const datasets = results.manifest.datasets.filter((set) => set.name !== 'keel:titanic' && isWanted(set));
  return analyse(await scoreRun(viewOf(results, { datasets: datasets.map(({ name }) => name) }))).measures;
}

function spearman(first, second) {
  const [a, b] = [first, second].map(midRanks).map((ranks) => ranks.map((rank) => rank - mean(ranks)));
  const dot = (x, y) => sum(x.map((value, place) => value * y[place]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

function sideBySide(title, measures, cellOf) {
  const row = (selector, place) => ({
    selector,
    ...Object.fromEntries(
      MEASURES.map((name, at) => [name, cellOf(measures[at].standings[place], papersCell(selector, at))]),
    ),
  });
  printTable(title, labels.map(row));
}

function agreement(measures) {
  const rows = MEASURES.map((measure, at) => {
    const { standings } = measures[at];
    const gaps = standings.map(({ mean }, place) => 100 * mean - papersColumn(at, 'value')[place]);
    const far = labels.flatMap((label, place) =>
      Math.abs(gaps[place]) > NEAR_POINTS ? [`${label} ${gaps[place].toFixed(1)}`] : [],
    );
    const rho = spearman(
      standings.map(({ rank }) => rank),
      papersColumn(at, 'rank'),
    );
    return {
      measure,
      Spearman: rho,
      'within 2 points': labels.length - far.length,
      'further off, ours less theirs': far.join(', '),
    };
  });
  printTable(`Agreement over ${measures[0].datasets.length} datasets`, rows);
  const [compression, ...classifiers] = rows;
  const near = sum(classifiers.map((row) => row['within 2 points']));
  const all = labels.length * classifiers.length;
  console.log(`\n${near} of ${all} accuracies (${percent(near / all)}%) are within ${NEAR_POINTS} points.`);
  const isCompressionNear = /^(DROP2 \S+)?$/.test(compression['further off, ours less theirs']);
  return isCompressionNear && near >= 0.85 * all && classifiers.every((row) => row.Spearman >= 0.85);
}

function conclusions(title, measures) {
  const overall = measures.at(-1);
  const front = overall.tradeOffs.filter(({ onFront }) => onFront.mean).sort((a, b) => a.compression - b.compression);
  const rows = [...measures.slice(1)].map(({ name, standings, tradeOffs }) => {
    const judged = tradeOffs.filter(({ versusRandom }) => versusRandom && versusRandom.mean !== 'beyond');
    const dominated = judged.filter(({ versusRandom }) => Object.values(versusRandom).includes('dominated'));
    const better = standings.filter(({ versusBaseline }) => versusBaseline?.mark === '+');
    return {
      classifier: name,
      'better than no filter': better.map((standing) => standing.name).join(', ') || 'none',
      'dominated by random sampling': `${dominated.length} of ${judged.length}`,
    };
  });
  printTable(`${title}: ${overall.datasets.length} datasets`, rows);
  const shown = ({ name, compression, mean }) => `${name} (${percent(compression)}, ${percent(mean)})`;
  console.log(`\nPareto front over all classifiers (compression, accuracy): ${front.map(shown).join(', ')}.`);
}

const all = await analysed(() => true);
sideBySide(
  "Means in percent, with the paper's in brackets",
  all,
  (ours, theirs) => `${percent(ours.mean)} (${theirs.value.toFixed(1)})`,
);
sideBySide(
  'Mean ranks and marks, ours / the paper',
  all,
  (ours, theirs) =>
    `${ours.rank.toFixed(1)}${(theirs.measure !== 'compression' && ours.versusBaseline?.mark) || ''} / ${theirs.rank.toFixed(1)}${theirs.mark ?? ''}`,
);
if (!agreement(all)) process.exitCode = 1;
conclusions('All', all);
conclusions('Small', await analysed(({ rows }) => rows < LARGE_ROWS));
conclusions('Large', await analysed(({ rows }) => rows >= LARGE_ROWS));
