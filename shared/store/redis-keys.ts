const PREFIX = 'protosift';

/** Every Redis key is spelled here. All the arguments are hashes or random ids, never users' text. */
export const keys = {
  format: `${PREFIX}:format`,
  lock: `${PREFIX}:lock`,
  allRuns: `${PREFIX}:runs`,
  activeRuns: `${PREFIX}:active-runs`,
  /** Status by worker id, and when each goes stale. */
  workers: `${PREFIX}:workers`,
  workerExpiry: `${PREFIX}:worker-expiry`,
  results: (group: string) => `${PREFIX}:results:${group}`,
  tableLength: (hash: string) => `${PREFIX}:table:${hash}`,
  tableChunk: (hash: string, chunk: number) => `${PREFIX}:table:${hash}:${chunk}`,
  run: (run: string) => `${PREFIX}:run:${run}`,
  manifest: (run: string) => `${PREFIX}:run:${run}:manifest`,
  launchers: (run: string) => `${PREFIX}:run:${run}:launchers`,
  tended: (run: string) => `${PREFIX}:run:${run}:tended`,
  plan: (plan: string) => ({
    tasks: `${PREFIX}:plan:${plan}:tasks`,
    done: `${PREFIX}:plan:${plan}:done`,
    /** Expiry by task, and token by task. */
    leases: `${PREFIX}:plan:${plan}:leases`,
    holders: `${PREFIX}:plan:${plan}:holders`,
    losses: `${PREFIX}:plan:${plan}:losses`,
  }),
};
