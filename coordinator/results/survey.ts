import { batchesOf } from '../../shared/lists.ts';
import { holdsUpToSeconds, isFailureText, type ResultReader } from '../../shared/store/store.ts';
import type { FoldAddress, ResultKey } from '../../shared/study/keys.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { TaskPart, TimeLimits } from '../../shared/study/tasks.ts';
import { limitOf } from '../../shared/study/time-limits.ts';

/** Bounds the records that are in memory, or asked of Redis, at one time. */
const RECORDS_PER_READ = 4_000;
const MS_KEY = '"ms":';

export interface StoredGroup {
  address: FoldAddress;
  group: string;
  records: Map<string, string>;
}

export interface StoredFailure {
  address: FoldAddress;
  step: number;
  key: ResultKey;
  text: string;
}

/** By dataset and step, what the results that were measured took. */
export type Timings = ({ seconds: number; results: number } | undefined)[][];

/** How a run stands in a store. A result that the run asks for under two names counts once. */
export interface Survey {
  results: number;
  missing: TaskPart[];
  missingResults: number;
  failures: StoredFailure[];
  timings: Timings;
}

export async function* readGroups(
  layout: RunLayout,
  store: ResultReader,
  addresses: FoldAddress[],
): AsyncGenerator<StoredGroup[]> {
  for (const batch of batchesOf(addresses, Math.ceil(RECORDS_PER_READ / layout.steps.length))) {
    const groups = batch.map((address) => layout.groupOf(address));
    const records = await store.read(groups);
    yield batch.map((address, index) => ({ address, group: groups[index], records: records[index] }));
  }
}

/** Parsing whole records would be most of a survey's time. */
function addTiming(timings: Timings[number], step: number, text: string): void {
  const start = text.lastIndexOf(MS_KEY);
  if (start < 0) return;
  const seconds = Number.parseFloat(text.slice(start + MS_KEY.length)) / 1_000;
  const before = timings[step] ?? { seconds: 0, results: 0 };
  if (seconds >= 0) timings[step] = { seconds: before.seconds + seconds, results: before.results + 1 };
}

/** A time-out under a shorter limit than these counts as missing. */
export async function surveyRun(layout: RunLayout, store: ResultReader, limits?: TimeLimits): Promise<Survey> {
  const limitSeconds = layout.steps.map((step) => (limits ? limitOf(layout, step, limits) : 0));
  const timings: Timings = layout.manifest.datasets.map(() => []);
  const survey: Survey = { results: 0, missing: [], missingResults: 0, failures: [], timings };
  const firstStepOf = new Map(layout.steps.map(({ field }, step) => [field, step] as const).reverse());
  const isRepeat = layout.steps.map(({ field }, step) => firstStepOf.get(field) !== step);
  const seenGroups = new Set<string>();

  for await (const batch of readGroups(layout, store, layout.addresses())) {
    for (const { address, group, records } of batch) {
      if (seenGroups.has(group)) continue;
      seenGroups.add(group);
      const missing: number[] = [];
      for (const step of layout.stepsAt(address)) {
        if (isRepeat[step]) continue;
        const { field } = layout.steps[step];
        const text = records.get(field);
        survey.results++;
        if (text === undefined || holdsUpToSeconds(text) < limitSeconds[step]) missing.push(step);
        else if (isFailureText(text)) survey.failures.push({ address, step, key: { group, field }, text });
        else addTiming(timings[address.dataset], step, text);
      }
      if (missing.length > 0) survey.missing.push({ address, steps: missing });
      survey.missingResults += missing.length;
    }
  }
  return survey;
}
