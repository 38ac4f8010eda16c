import type { ClassifierInput } from '../../coordinator/study/schema.ts';
import type { Log } from '../../shared/log.ts';
import type { Metric } from '../../shared/study/analysis-settings.ts';
import type { CopyRule } from '../../shared/study/manifest.ts';

/** As the flags of `protosift shrink`. */
export interface ShrinkOptions {
  /** The classifier, written as in a study. By default `boosting`. */
  for?: ClassifierInput;
  /** In points. By default 1. */
  maxLoss?: number;
  /** Asks for the best set of this size instead. */
  rows?: number;
  /** By default the limit holds for accuracy and for balanced accuracy. */
  metric?: Metric;
  positive?: string | number | boolean;
  copies?: CopyRule;
  seed?: number;
  threads?: number;
  python?: string;
  /** Stops the search, which the same call resumes. The promise rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(fraction: number, stage: string): void;
  log?: Log;
}
