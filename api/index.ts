// What `import { ... } from 'protosift'` gives.

export {
  type CompareOptions,
  type Comparison,
  compareScores,
  type Scores,
} from '../coordinator/analysis/compare.ts';
export type { ReadOptions } from '../coordinator/datasets/formats/read-options.ts';
export type { ShrinkResult } from '../coordinator/shrinking/result.ts';
export type { StudyInput as Study } from '../coordinator/study/schema.ts';
export type { Table } from '../shared/data/table.ts';
export { InputError, OperationError } from '../shared/errors.ts';
export type { Suspect, SuspectsResult } from '../shared/methods/suspects/ranking.ts';
export type { ClassifierPlugin, ScoringClassifierPlugin, SelectorPlugin } from '../shared/plugins/signatures.ts';
export {
  type ClusterAddOptions,
  type ClusterInfo,
  type ClusterUpOptions,
  clusterAdd,
  clusterDown,
  clusterRemove,
  clusterUp,
  clusterUserData,
} from './cluster/fleet.ts';
export type { RunOptions } from './options/run-options.ts';
export { runStudy, type ScoreRow, type StudyResult } from './run-study.ts';
export type { ShrinkOptions } from './shrink/options.ts';
export { shrink } from './shrink/shrink.ts';
export { type SuspectsOptions, suspects } from './suspects/suspects.ts';
export { type Dataset, datasetFrom, type LoadOptions, loadDataset } from './table/datasets.ts';
export { type SelectOptions, type SelectResult, select } from './table/select.ts';
