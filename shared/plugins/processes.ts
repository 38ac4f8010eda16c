import type { FailureRecord } from '../study/records.ts';

/** A plug-in has no use for the servers' credentials. */
export function pluginEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, PROTOSIFT_NATS: undefined, PROTOSIFT_REDIS: undefined };
}

export function describeExit(status: number | null, signal: string | null): string {
  return signal ? `was ended by ${signal}` : `ended with status ${status}`;
}

/** A plug-in's own fault. Its stack is the plug-in's traceback, and holds none of our frames. */
export class PluginError extends Error {
  override name = 'PluginError';
  readonly kind: FailureRecord['cause'];

  constructor(message: string, traceback = message, kind: FailureRecord['cause'] = 'error') {
    super(message);
    this.kind = kind;
    this.stack = traceback;
  }
}
