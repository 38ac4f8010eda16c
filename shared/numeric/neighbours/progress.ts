/** Is told now and then what share of the work is done. */
export type Progress = ((fraction: number) => void) | undefined;

const ROWS_BETWEEN_REPORTS = 1024;

export function reportRow(progress: Progress, done: number, total: number): void {
  if (done % ROWS_BETWEEN_REPORTS === 0) progress?.(done / total);
}

/** The progress of a step that makes up the work between two shares of the whole. */
export function stage(progress: Progress, from: number, to: number): Progress {
  return progress && ((fraction) => progress(from + fraction * (to - from)));
}

/** The same for step 0, 1, ... of an unknown number, each taken to be shorter than the last. */
export function openEndedStage(progress: Progress, step: number): Progress {
  return stage(progress, step / (step + 1), (step + 1) / (step + 2));
}
