export interface Log {
  info(message: string): void;
  warn(message: string): void;
}

export const silentLog: Log = { info() {}, warn() {} };

const REPEAT_MS = 60_000;

/** For loops that try again: the same warning is passed on once a minute at most. */
export function withoutRepeats(log: Log): Log {
  const warned = new Set<string>();
  return {
    info: (message) => log.info(message),
    warn(message) {
      if (warned.has(message)) return;
      warned.add(message);
      setTimeout(() => warned.delete(message), REPEAT_MS).unref();
      log.warn(message);
    },
  };
}
