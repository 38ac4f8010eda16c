// guided against the filters of the study `comparison`, on its 40 datasets. It takes about half an hour on 2 cores.
// Usage: PROTOSIFT_REFERENCE=DIR npx tsx test/bench/guided-quality.ts [FOLDER]
// A FOLDER keeps the results for the next time, and may begin as a copy of a run of `comparison`.
import { runStudy } from '../../api/index.ts';
import { referencePath } from '../support/reference.ts';
import { GUIDED_STUDIES, printGuidedTables } from './guided-studies.ts';
import { freshPath } from './measure.ts';

const options = { out: process.argv[2] ?? freshPath('guided'), dataDir: referencePath('data') };
const scores = [];
const { rows, prototypes, noise } = GUIDED_STUDIES;
// The folder keeps the last study's report and figures.
for (const study of [noise, prototypes, rows]) {
  const result = await runStudy(study, options);
  if (!result.complete) throw new Error(result.text);
  scores.push(result.scores);
}
printGuidedTables(scores.flat());
