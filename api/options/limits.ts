/** The bounds that both the command and the library set on their options. */
export const THREADS = { min: 1, max: 1_024 };
/** Timers overflow past 24 days. */
export const SECONDS = { min: 0.1, max: 2_000_000 };
/** Slurm's, for one call. */
export const JOBS = { min: 1, max: 10_000 };
