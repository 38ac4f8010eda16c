import { isRunFolder } from '../../coordinator/results/run-folder.ts';
import { InputError } from '../../shared/errors.ts';
import type { ServerOptions } from '../options/server-options.ts';

/** RUN is an output folder if there is one, and otherwise a run on the cluster. */
export function isFolder(run: string, options: ServerOptions): boolean {
  if (isRunFolder(run)) return true;
  if (options.redis) return false;
  throw new InputError('is not the output folder of a run; for a run on a cluster, give `redis`', { file: run });
}
