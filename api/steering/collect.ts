import { layoutOf } from '../../coordinator/dispatch/launch.ts';
import { markCollected } from '../../coordinator/dispatch/launchers.ts';
import { findRun } from '../../coordinator/dispatch/steering.ts';
import { collectResults } from '../../coordinator/results/mirror.ts';
import { isRunFolder, RunFolder, readLayout, readOrigin } from '../../coordinator/results/run-folder.ts';
import { InputError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { withStore } from '../cluster/cluster.ts';
import type { ServerOptions } from '../options/server-options.ts';
import { type Conclusion, conclude, replaceAdvice, usualFolder } from '../sweep/sweep.ts';

/** Needs neither the study file nor its data. */
export function collectRun(run: string, options: ServerOptions & { out?: string }, log: Log): Promise<Conclusion> {
  return withStore(options, log, async (store) => {
    const { id, name, plan } = await findRun(store, run);
    const layout = await layoutOf(store, id);
    const out = options.out ?? usualFolder(name);
    const isOwn = !isRunFolder(out) || readLayout(out).manifest.id === id;
    if (!isOwn && options.out === undefined) {
      throw new InputError(`${out} holds another run. ${replaceAdvice(out)}`);
    }
    const folder = new RunFolder(out, log);
    try {
      folder.begin(layout.manifest, isOwn ? readOrigin(out) : {});
      const survey = await collectResults(layout, { from: store, to: folder.journal, log, limits: plan });
      await markCollected(id, survey, { store, log });
      return await conclude(layout, folder);
    } finally {
      folder.close();
    }
  });
}
