import { type CodingJob, codeBlock } from './pair-coding.ts';
import { type PairJob, scanBlocks } from './pair-tiles.ts';
import { searchTree, type TreeJob } from './shared-tree.ts';

/** A piece of a search for every row's neighbours. It leaves its results in the arrays that it names. */
export type SearchJob = CodingJob | PairJob | TreeJob;

export interface SearchThreads {
  count: number;
  /** Calls `runSearchJob` on a free thread. */
  search(job: SearchJob): Promise<void>;
}

export function runSearchJob(job: SearchJob): void {
  if (job.kind === 'code') codeBlock(job);
  else if (job.kind === 'pairs') scanBlocks(job);
  else searchTree(job);
}
