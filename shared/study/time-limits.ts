import type { RunLayout, Step } from './layout.ts';
import { methodsIn } from './manifest.ts';
import type { TimeLimits } from './tasks.ts';

function forBuiltIns({ timeoutSeconds, builtInTimeoutSeconds = timeoutSeconds }: TimeLimits): number {
  return builtInTimeoutSeconds;
}

export function limitOf(layout: RunLayout, step: Step, limits: TimeLimits): number {
  const callsPlugin = layout.methodsOf(step).some((spec) => methodsIn(spec).some(({ plugin }) => plugin));
  return callsPlugin ? limits.timeoutSeconds : forBuiltIns(limits);
}

/** Whether some result has more time under `first`. */
export function allowsMore(first: TimeLimits, second: TimeLimits): boolean {
  return first.timeoutSeconds > second.timeoutSeconds || forBuiltIns(first) > forBuiltIns(second);
}

export function longerOf(first: TimeLimits, second: TimeLimits): TimeLimits {
  return {
    timeoutSeconds: Math.max(first.timeoutSeconds, second.timeoutSeconds),
    builtInTimeoutSeconds: Math.max(forBuiltIns(first), forBuiltIns(second)),
  };
}
