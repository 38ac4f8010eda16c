import { type Split, splitAt, studyFolds } from '../../shared/data/folds.ts';
import type { Table } from '../../shared/data/table.ts';
import { packTable } from '../../shared/data/table-bytes.ts';
import { silentLog } from '../../shared/log.ts';
import { ensemble } from '../../shared/methods/suspects/ensemble.ts';
import { classSizes } from '../../shared/numeric/points.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { unlessAborted } from '../../shared/waiting.ts';
import type { MemberJob } from '../../worker/evaluation/member-job.ts';
import { defaultThreadCount } from '../../worker/pool/thread-count.ts';
import { threadPool } from '../../worker/pool/thread-host.ts';
import type { RunOptions } from '../options/run-options.ts';

export interface ScoringOptions extends Pick<RunOptions, 'threads' | 'signal' | 'onProgress'> {
  seed?: number;
}

/** No classifier can vouch for a row whose class it never saw. */
function judgedRows({ labels, classes }: Table, { train, test }: Split): number[] {
  const sizes = classSizes(
    train.map((row) => labels[row]),
    classes.length,
  );
  return [...test].filter((row) => sizes[labels[row]] > 0);
}

/** Each member's logits for all rows, from fits on the other folds, and the rows that can be judged by them. */
export async function outOfFoldLogits(
  table: Table,
  foldCount: number,
  { seed = 1, threads = defaultThreadCount(), signal, onProgress }: ScoringOptions,
): Promise<{ logits: Float32Array[]; judged: Int32Array }> {
  const jobCount = foldCount * ensemble.length;
  const pool = threadPool<MemberJob, Float32Array>('runMember', Math.min(threads, jobCount), silentLog);
  try {
    const folds = studyFolds(table, foldCount, seed, 0);
    const splits = Array.from({ length: folds.count }, (_, fold) => {
      const address = { seed, repeat: 0, fold };
      return { ...splitAt(folds, fold, randomStream(address, 'shuffle')), address };
    });
    const packed = packTable(table);
    const classCount = table.classes.length;
    const logits = ensemble.map(() => new Float32Array(table.rows * classCount));
    let done = 0;
    const jobs = logits.flatMap((whole, member) =>
      splits.map(async (split) => {
        const part = await pool.run({ ...split, table: packed, member });
        split.test.forEach((row, index) => {
          whole.set(part.subarray(index * classCount, (index + 1) * classCount), row * classCount);
        });
        onProgress?.(++done / jobCount);
      }),
    );
    await unlessAborted(signal, Promise.all(jobs));
    return { logits, judged: Int32Array.from(splits.flatMap((split) => judgedRows(table, split))).sort() };
  } finally {
    await pool.destroy();
  }
}
