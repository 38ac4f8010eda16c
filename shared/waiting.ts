/** Waits, but not past the signal. It never rejects. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', end);
  });
}

/** The promise's value, or undefined if it takes longer than `ms`. */
export async function within<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, ms, undefined);
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Rejects as soon as the signal fires, also where the work hangs on a server that is gone. */
export function unlessAborted<Value>(signal: AbortSignal | undefined, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    if (signal?.aborted) onAbort();
    signal?.addEventListener('abort', onAbort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', onAbort));
  });
}

const TICK_MS = 100;

/** In short steps, so that time spent frozen, as in a laptop with its lid shut, does not count. Gives a function that cancels it. */
export function afterRunningFor(ms: number, action: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const start = performance.now();
    const tick = (): void => {
      const rest = left - Math.min(performance.now() - start, 2 * TICK_MS);
      if (rest > 0) wait(rest);
      else action();
    };
    timer = setTimeout(tick, Math.min(left, TICK_MS));
  };
  wait(ms);
  return () => clearTimeout(timer);
}
