import { z } from 'zod';
import { LIMITS } from '../../coordinator/datasets/formats/limits.ts';
import { copyNotes, prepareSplitOf } from '../../coordinator/datasets/splitting.ts';
import { encodedWidth } from '../../shared/data/encoding.ts';
import { mostFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { InputError } from '../../shared/errors.ts';
import { rankSuspects, type SuspectsResult } from '../../shared/methods/suspects/ranking.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { COPY_RULES, type CopyRule } from '../../shared/study/manifest.ts';
import { counted, quotedList } from '../../shared/wording.ts';
import { checkedOptions, watchOptionShape } from '../options/checked-options.ts';
import { THREADS } from '../options/limits.ts';
import type { RunOptions } from '../options/run-options.ts';
import type { Dataset } from '../table/datasets.ts';
import type { ScoringOptions } from './out-of-fold.ts';

const FOLDS = 5;
const FEWEST_ROWS = 20;
/** Rows times classes. Each takes 20 bytes. */
const MOST_SCORES = 50_000_000;

export interface SuspectsOptions extends ScoringOptions, Pick<RunOptions, 'log'> {
  /** Ranks every row, and not only those whose label is more likely wrong than right. */
  all?: boolean;
  copies?: CopyRule;
}

const suspectsOptionsSchema = z
  .strictObject({
    all: z.boolean(),
    copies: z.enum(COPY_RULES),
    seed: z.uint32(),
    threads: z.int().min(THREADS.min).max(THREADS.max),
    ...watchOptionShape,
  })
  .partial();

/** Every row must be tested and nothing is forecast, so ready-made folds and times play no part. */
function splitByGroups({ folds, trainingFolds, times, ...table }: Table, { copies, seed = 1 }: SuspectsOptions) {
  if (trainingFolds) throw new InputError('a set of fold files holds each row many times; name one file');
  if (table.rows < FEWEST_ROWS)
    throw new InputError(`${counted(table.rows, 'row')} cannot show which labels are wrong; it takes ${FEWEST_ROWS}`);
  const refuse = (what: string, limit: number) =>
    new InputError(`the data is too large: rows times ${what} may be at most ${limit.toLocaleString('en-US')}`);
  if (table.rows * table.classes.length > MOST_SCORES) throw refuse('classes', MOST_SCORES);
  if (table.rows * encodedWidth(table) > LIMITS.values) throw refuse('encoded columns', LIMITS.values);
  const foldCount = Math.max(2, Math.min(FOLDS, mostFolds(table, table.rows)));
  return prepareSplitOf('data', table, { folds: foldCount, repeats: 1, seed, copies });
}

function unjudgedNotes({ labels, classes }: Table, judged: Int32Array): string[] {
  if (judged.length === labels.length) return [];
  const isJudged = new Uint8Array(labels.length);
  for (const row of judged) isJudged[row] = 1;
  const names = [...new Set(labels.filter((_, row) => !isJudged[row]))].map((label) => classes[label]);
  const rows = counted(labels.length - judged.length, 'row');
  return [`${rows} cannot be judged, for want of other rows or groups of the class ${quotedList(names)}`];
}

/** Ranks the rows whose label is in doubt. */
export async function suspects(
  dataset: Pick<Dataset, 'table' | 'sourceRows' | 'checkForFolds'>,
  options: SuspectsOptions = {},
): Promise<SuspectsResult> {
  checkedOptions(suspectsOptionsSchema, options);
  dataset.checkForFolds?.();
  const { all, seed = 1, log } = options;
  const { table, spec } = splitByGroups(dataset.table, options);
  const { labels, classes } = table;
  const { outOfFoldLogits } = await import('./out-of-fold.ts');
  const { logits, judged } = await outOfFoldLogits(table, spec.folds, options);
  if (judged.length === 0) throw new InputError('no label can be judged, since no class has two rows or groups');
  for (const note of [...copyNotes(spec), ...unjudgedNotes(table, judged)]) log?.info(note);

  const evidence = { labels, classCount: classes.length, logits };
  const ranked = rankSuspects(evidence, judged, classes, randomStream({ seed }, 'analysis'), all);
  for (const suspect of ranked.suspects) suspect.row = dataset.sourceRows[suspect.row];
  return ranked;
}
