import { OperationError } from '../shared/errors.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** `handle` is told how many stop signals have come so far. */
export function onStopSignal(handle: (count: number) => void): void {
  let count = 0;
  for (const name of STOP_SIGNALS) process.on(name, () => handle(++count));
}

/** Fires at the first stop signal, with an error that holds `advice`. A second signal ends the process at once. */
export function interruption(advice: string): AbortSignal {
  const stop = new AbortController();
  onStopSignal((count) => (count > 1 ? process.exit(1) : stop.abort(new OperationError(`interrupted. ${advice}`))));
  return stop.signal;
}
