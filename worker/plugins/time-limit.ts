const MAX_MARGIN_SECONDS = 0.5;

let limit: { seconds: number; deadline: number } | undefined;

/** Tells this thread when its worker will give up on the result in hand. */
export function setTimeLimit(given: typeof limit): void {
  limit = given;
}

/** Python is interrupted just before the worker ends its process, so that a traceback can say where it hangs. */
export function pythonAlarm(): { seconds: number; message: string } | undefined {
  if (!limit) return undefined;
  const margin = Math.min(MAX_MARGIN_SECONDS, limit.seconds / 10);
  return { seconds: (limit.deadline - Date.now()) / 1_000 - margin, message: timeoutMessage(limit.seconds) };
}

export function timeoutMessage(seconds: number): string {
  return `No result within ${seconds} s; \`timeout\` raises the limit.`;
}
