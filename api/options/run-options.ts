import type { FleetOptions } from './fleet-options.ts';
import type { ServerOptions } from './server-options.ts';

/** As the flags of `protosift run`. */
export interface RunOptions extends ServerOptions, FleetOptions {
  out?: string;
  threads?: number;
  dataDir?: string;
  python?: string;
  maxRows?: number;
  measureTime?: boolean;
  retry?: boolean;
  /** The labels of methods whose stored results are computed again, with those of selectors that build on them. */
  recompute?: string[];
  /** Seconds for one result. */
  timeout?: number;
  /** Stops the run. Stored results are kept, and the promise rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(fraction: number): void;
  /** Gets what the command would log, such as notes on the data. `console` fits. */
  log?: { info(message: string): void; warn(message: string): void };
}
