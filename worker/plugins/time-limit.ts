import { afterRunningFor } from '../../shared/waiting.ts';

const MAX_MARGIN_SECONDS = 0.5;

let limit: { message: string; signal: AbortSignal; cancel(): void } | undefined;

/** Tells this thread that its worker will give up on the result in hand after so many seconds, or that none is in hand. */
export function setTimeLimit(seconds?: number): void {
  limit?.cancel();
  limit = undefined;
  if (seconds === undefined) return;
  const alarm = new AbortController();
  const margin = Math.min(MAX_MARGIN_SECONDS, seconds / 10);
  const cancel = afterRunningFor(1_000 * (seconds - margin), () => alarm.abort());
  limit = { message: timeoutMessage(seconds), signal: alarm.signal, cancel };
}

/** Python is interrupted just before the worker ends its process, so that a traceback can say where it hangs. */
export function pythonAlarm(): { message: string; signal: AbortSignal } | undefined {
  return limit;
}

export function timeoutMessage(seconds: number): string {
  return `No result within ${seconds} s; \`timeout\` raises the limit.`;
}
