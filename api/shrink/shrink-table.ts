import { copyNotes } from '../../coordinator/datasets/splitting.ts';
import { CONFIDENCE } from '../../coordinator/shrinking/loss.ts';
import type { ShrinkResult } from '../../coordinator/shrinking/result.ts';
import { type Candidate, Search } from '../../coordinator/shrinking/search.ts';
import { sum } from '../../coordinator/statistics/sums.ts';
import { positiveClass } from '../../coordinator/study/positive-class.ts';
import type { ResolvedStudy } from '../../coordinator/study/resolve.ts';
import type { Table } from '../../shared/data/table.ts';
import { unpackTable } from '../../shared/data/table-bytes.ts';
import { InputError } from '../../shared/errors.ts';
import { silentLog } from '../../shared/log.ts';
import { classSizes } from '../../shared/numeric/points.ts';
import { isOfPositiveClass, type Metric } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import { methodsWith } from '../../worker/evaluation/methods.ts';
import { createSlots } from '../sweep/embedded.ts';
import { resolveTableStudy } from '../sweep/one-table.ts';
import type { Dataset } from '../table/datasets.ts';
import { reduceTable } from '../table/reduce.ts';
import { CrossValidation, STAGE_ENDS } from './cross-validation.ts';
import type { ShrinkOptions } from './options.ts';
import { withStore } from './store.ts';

const FOLDS = 5;
const LEAST_FOLDS = 3;
const USUAL_METRICS: Metric[] = ['accuracy', 'balanced-accuracy'];
/** Class rates would carry the labels of the dropped rows to the model, and its user will not have those. */
const NOMINAL = 'one-hot';

/** One row of such a class moves balanced accuracy by over half a point, so no test could show that it is safe to cut. */
function isRare(size: number, { rows, classes }: Table): boolean {
  return size * classes.length < Math.min(200, rows / 4);
}

function checkRequest(table: Table, { rows, maxLoss }: ShrinkOptions): void {
  if (rows !== undefined && maxLoss !== undefined) throw new InputError('give `maxLoss` or `rows`, not both');
  if (rows !== undefined && (rows >= table.rows || rows < table.classes.length))
    throw new InputError(`\`rows\` must be from ${table.classes.length}, one for each class, to ${table.rows - 1}`);
  if (table.folds && (table.folds.includes(-1) || new Set(table.folds).size < LEAST_FOLDS))
    throw new InputError(
      `shrink needs ${LEAST_FOLDS} folds or more that test every row, and can cut its own: give it the training rows alone, without \`test\` or \`foldColumn\``,
    );
}

function studyOf(table: Table, options: ShrinkOptions): Promise<ResolvedStudy> {
  const { seed, copies, metric, positive, python } = options;
  const methods = { selectors: ['none'], classifiers: [options.for ?? 'boosting'] };
  const protocol = { folds: FOLDS, tuning: 'best-of-grid', encoding: { nominal: NOMINAL }, seed, copies } as const;
  return resolveTableStudy(table, { name: 'shrink', ...methods, ...protocol, analysis: { metric, positive } }, python);
}

/** Every loss may be within the limit, and some interval's own width takes up most of it. */
function isUndecided({ losses }: Candidate, limit: number): boolean {
  return losses.every(({ low }) => low <= limit) && losses.some(({ loss, high }) => high - loss > limit / 2);
}

export async function shrinkTable(
  { table: given, sourceRows }: Pick<Dataset, 'table' | 'sourceRows'>,
  options: ShrinkOptions,
): Promise<ShrinkResult> {
  const { rows: wanted, maxLoss = 1, metric, threads, signal, onProgress, log = silentLog } = options;
  checkRequest(given, options);
  const study = await studyOf(given, options);
  const { datasets, protocol, analysis } = study.manifest;
  const [dataset] = datasets;
  for (const note of copyNotes(dataset)) log.info(note);
  // In this one, copies have become groups.
  const table = unpackTable(study.tables.get(dataset.hash) as Uint8Array);
  const sizes = [...classSizes(table.labels, table.classes.length)];
  const isProtected = sizes.map((size) => wanted === undefined && isRare(size, table));
  const positive = positiveClass(dataset, analysis.positive, sizes);
  const slots = await createSlots(silentLog, study.plugins, threads);
  const setting = {
    ...{ study, table, slots, signal, onProgress },
    criteria: (metric ? [metric] : USUAL_METRICS).map((name) => ({ metric: name, positive })),
    protect: table.classes.filter((_, label) => isProtected[label]),
  };

  const { validation, chosen, random, closest, curves } = await withStore(dataset.hash, log, async (folder) => {
    const validation = new CrossValidation({ ...setting, folder });
    await validation.tune();
    const search = new Search(table.rows, sizes.length, (...round) => validation.evaluate(...round));
    return { validation, ...(await (wanted ? search.bestSet(wanted / table.rows) : search.smallestSet(maxLoss))) };
  }).finally(() => Promise.all(slots.map((slot) => slot.close())));
  const shown = chosen ?? closest;
  if (!shown) throw validation.failure();
  const { classifier, failures } = validation;
  if (failures.size > 0)
    log.warn(`some sets were passed over, for ${counted(failures.size, 'cause')} such as: ${[...failures][0]}`);

  const progress = (fraction: number): void =>
    onProgress?.(STAGE_ENDS.comparing + (1 - STAGE_ENDS.comparing) * fraction, 'selecting');
  progress(0);
  signal?.throwIfAborted();
  const spec = chosen
    ? validation.selector(chosen.method, wanted ? { rows: wanted } : { keep: chosen.keep })
    : study.manifest.selectors[0];
  const lone = { spec, classifier, methods: methodsWith(study.plugins) };
  const reduction = await reduceTable(table, lone, { seed: protocol.seed, nominal: NOMINAL, threads, progress });
  const rows = Array.from(reduction.rows as Int32Array, (row) => sourceRows[row]);
  const rowsOf = ({ keep }: Candidate): number =>
    Math.round(sum(sizes.map((size, label) => (isProtected[label] ? size : keep * size))));
  const [full, reduced] = [shown.fits[0], shown.fits[chosen ? 1 : 0]];
  const known = (recall: number): number | undefined => (Number.isNaN(recall) ? undefined : recall);
  return {
    outcome: chosen ? 'shrunk' : isUndecided(shown, maxLoss) ? 'too-few-rows' : 'nothing-to-drop',
    rows,
    compression: reduction.compression,
    selector: spec.method,
    classifier: classifier.label,
    parameters: classifier.grid[0],
    ...(!wanted && { maxLoss }),
    ...(metric && isOfPositiveClass(metric) && { positive: table.classes[positive] }),
    confidence: CONFIDENCE,
    losses: shown.losses,
    classes: reduction.classes.map((counts, label) => ({
      ...counts,
      recallBefore: known(full.recalls[label]),
      recallAfter: known(reduced.recalls[label]),
    })),
    ...(random && { randomRows: random === chosen ? rows.length : rowsOf(random) }),
    ...(chosen && { fitSeconds: { before: full.seconds, after: reduced.seconds } }),
    curves: curves.map(({ stage, method, candidates }) => ({
      selector: method,
      searching: stage === 'searching',
      points: candidates.map((candidate) => ({ rows: rowsOf(candidate), losses: candidate.losses })),
    })),
  };
}
