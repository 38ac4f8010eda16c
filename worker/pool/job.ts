import { hostname } from 'node:os';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { isFailureText, recordText } from '../../shared/store/store.ts';
import type { Manifest } from '../../shared/study/manifest.ts';
import type { FailureRecord } from '../../shared/study/records.ts';
import type { TaskPart } from '../../shared/study/tasks.ts';

const MAX_MESSAGE_LENGTH = 8_000;

/** One call of a thread. The manifest and the table come along only when the thread has asked for them. */
export interface Job extends TaskPart {
  run: string;
  manifest?: Manifest;
  /** The worker's own, sent with the manifest. */
  plugins?: readonly LocalPlugin[];
  table?: Uint8Array;
  /** Stored selections that the steps can use, as record texts by selector id. */
  stored?: Record<string, string>;
  /** By step, a cell whose predictions are wanted instead of the step's record. */
  cells?: Record<number, number>;
  timeoutSeconds?: number;
}

/** The records of the first steps, at least one and ending at any failure; what the thread lacks; or why it cannot serve. */
export type JobReply = { records: string[] } | { lacks: 'manifest' | 'table' } | { fault: string; plugin?: string };

/** Somewhere to run jobs, one at a time. `run` rejects when the host dies or is aborted; the next call starts a new one. */
export interface Host {
  run(job: Job, abort: AbortSignal): Promise<JobReply>;
  close(): Promise<void>;
}

export function failureRecord(
  cause: FailureRecord['cause'],
  message: string,
  ms: number,
  stack?: string,
): FailureRecord {
  return {
    kind: 'failure',
    cause,
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    // A Python traceback has its cause at the end.
    stack: stack?.slice(-MAX_MESSAGE_LENGTH),
    ms: Math.round(ms),
    host: hostname(),
  };
}

/** Any other record stays as it is. */
export function withTimeLimit(text: string, timeoutSeconds: number): string {
  const failure = isFailureText(text) ? (JSON.parse(text) as FailureRecord) : undefined;
  return failure?.cause === 'timeout' ? recordText({ ...failure, timeoutSeconds }) : text;
}
