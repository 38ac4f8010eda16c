/** Well above real use. A study past one of these is refused before it is expanded. */
export const STUDY_LIMITS = {
  fileBytes: 5_000_000,
  /** Of one range, and of one classifier's grid. */
  gridCells: 10_000,
  selectors: 2_000,
  /** Wrappers within wrappers. */
  nesting: 5,
  classifiers: 200,
  datasets: 10_000,
  folds: 100_000,
  noiseLevels: 100,
  repeats: 1_000,
  results: 20_000_000,
};
