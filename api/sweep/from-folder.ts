import { readLayout, readOrigin } from '../../coordinator/results/run-folder.ts';
import { InputError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import type { SweepOptions } from './settings.ts';
import { type PreparedSweep, prepareSweep } from './sweep.ts';

/** An output folder holds no data, so its study is read again, as it now stands. */
export function prepareAgain(folder: string, options: SweepOptions, log: Log): Promise<PreparedSweep> {
  const { measureTime, datasets } = readLayout(folder).manifest;
  const { builtIn, file, dataDir, maxRows, python } = readOrigin(folder);
  const study = file ?? builtIn;
  if (study === undefined) {
    throw new InputError(`does not say which study file made it; run its study with \`out: ${folder}\` and \`retry\``, {
      file: folder,
    });
  }
  return prepareSweep(
    study,
    {
      ...options,
      out: folder,
      dataDir: options.dataDir ?? dataDir,
      python: options.python ?? python,
      maxRows,
      measureTime,
      earlier: datasets,
    },
    log,
  );
}
