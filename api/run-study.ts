import { z } from 'zod';
import type { Ranking } from '../coordinator/analysis/ranking.ts';
import { type Failure, type Metrics, type RunScores, selectionFor } from '../coordinator/analysis/scores.ts';
import type { StudyInput } from '../coordinator/study/schema.ts';
import { silentLog } from '../shared/log.ts';
import { checkedOptions, watchOptionShape } from './options/checked-options.ts';
import { fleetOptionShape } from './options/fleet-options.ts';
import { SECONDS } from './options/limits.ts';
import type { RunOptions } from './options/run-options.ts';

/** A row of `scores.csv`. A number that is not known is absent, never zero. */
export interface ScoreRow {
  dataset: string;
  selector: string;
  classifier: string;
  status: 'complete' | 'failed' | 'pending';
  metrics?: Metrics;
  compression?: number;
  /** The share of training labels that were changed, if the study has `noise`. */
  noise?: number;
}

export interface StudyResult {
  /** The folder that holds the report, the tables and the stored results. */
  out: string;
  /** Whether every result was computed, and none failed. */
  complete: boolean;
  /** The rank table and its notes, as the command prints them. */
  text: string;
  scores: ScoreRow[];
  /** For compression, for each classifier, and for all classifiers together; at each level of `noise`. */
  rankings: (Ranking & { name: string; noise?: number })[];
  failures: Failure[];
}

const text = z.string();
const runOptionsSchema = z
  .strictObject({
    ...{ out: text, dataDir: text, python: text, nats: text, redis: text, tlsCa: text, tlsCert: text, tlsKey: text },
    ...fleetOptionShape,
    maxRows: z.int().min(1),
    measureTime: z.boolean(),
    retry: z.boolean(),
    recompute: z.array(text),
    timeout: z.number().min(SECONDS.min).max(SECONDS.max),
    ...watchOptionShape,
  })
  .partial();

function* scoreRows({ manifest, datasets }: RunScores): Iterable<ScoreRow> {
  for (const [dataset, bySelector] of datasets.entries()) {
    for (const [selector, own] of bySelector.entries()) {
      for (const [classifier, score] of own.scores.entries()) {
        if (score.status === 'not-asked') continue;
        const { compression } = selectionFor(own, classifier);
        const { noise } = manifest.datasets[dataset];
        yield {
          dataset: manifest.datasets[dataset].name,
          selector: manifest.selectors[selector].label,
          classifier: manifest.classifiers[classifier].label,
          status: score.status,
          ...(score.status === 'complete' && { metrics: score.metrics }),
          ...(compression.status === 'complete' && { compression: compression.value }),
          ...(noise !== undefined && { noise }),
        };
      }
    }
  }
}

/** Runs or resumes a study, given as an object, a file or a built-in name, and writes its outputs. */
export async function runStudy(study: StudyInput | string, options: RunOptions = {}): Promise<StudyResult> {
  checkedOptions(runOptionsSchema, options);
  // Most of the program lies behind it, and one who only selects needs none of that.
  const { prepareSweep, sweep } = await import('./sweep/sweep.ts');
  const { signal, onProgress, log = silentLog } = options;
  const { dataDir = process.env.PROTOSIFT_DATA_DIR, python = process.env.PROTOSIFT_PYTHON } = options;
  const settings = { ...options, dataDir, python };
  const prepared = await prepareSweep(study, settings, log);
  signal?.throwIfAborted();
  const { text, analysis, missingResults, failures } = await sweep(prepared, settings, {
    log,
    stop: signal,
    onStatus: ({ fraction }) => onProgress?.(fraction),
  });
  return {
    out: prepared.out,
    complete: missingResults === 0 && failures.length === 0,
    text,
    scores: [...scoreRows(analysis)],
    rankings: analysis.levels.flatMap(({ measures }) => measures),
    failures: analysis.failures,
  };
}
