import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fieldsToRecompute } from '../../coordinator/dispatch/recompute.ts';
import type { RunStatus } from '../../coordinator/dispatch/run-status.ts';
import { clearFailures } from '../../coordinator/dispatch/steering.ts';
import { checkOutputsFit } from '../../coordinator/report/output-names.ts';
import type { Outputs } from '../../coordinator/report/outputs.ts';
import { type FailureGroup, groupFailures } from '../../coordinator/results/failures.ts';
import { keepSource } from '../../coordinator/results/kept-source.ts';
import { type Origin, RunFolder, readOrigin } from '../../coordinator/results/run-folder.ts';
import { storedResults } from '../../coordinator/results/stored-results.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { isStudyFile, studyFileOf } from '../../coordinator/study/built-in.ts';
import { type ResolvedStudy, resolveStudy } from '../../coordinator/study/resolve.ts';
import type { StudyInput } from '../../coordinator/study/schema.ts';
import { readStudyFile, studyFromValue } from '../../coordinator/study/study-source.ts';
import { InputError } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import { checkKernelsFit } from '../../worker/pool/memory.ts';
import { checkFleetOptions } from '../options/fleet-options.ts';
import { checkOutFolder } from '../outputs/output-files.ts';
import { writeRunOutputs } from '../outputs/report.ts';
import { computeHere } from './embedded.ts';
import { type SweepOptions, usesCluster, type Watcher } from './settings.ts';

export interface PreparedSweep {
  study: ResolvedStudy;
  layout: RunLayout;
  origin: Origin;
  out: string;
}

export interface Conclusion extends Outputs {
  out: string;
  missingResults: number;
  failures: FailureGroup[];
}

/** A study's name is the user's text, and must not lead out of `runs/`. */
export function usualFolder(name: string): string {
  return join('runs', name.replace(/[^\p{L}\p{N}._-]+|^\.+/gu, '_').slice(0, 60));
}

export function replaceAdvice(out: string): string {
  return `Give \`out\` another folder, or \`out: ${out}\` to replace its tables.`;
}

/** An edited study keeps its folder. Another study of the same name gets it only when `out` says so. */
function checkOwner(out: string, origin: Origin): void {
  const { builtIn, file } = readOrigin(out);
  const isMoved = file !== undefined && !existsSync(file);
  if ((builtIn ?? file) === undefined || isMoved || (builtIn === origin.builtIn && file === origin.file)) return;
  throw new InputError(
    `${out} holds a run of another study with this name (${file ?? `the built-in ${builtIn}`}). ${replaceAdvice(out)}`,
  );
}

/** Checks a study (a file, a built-in name or an object) and reads its data. It writes nothing. */
export async function prepareSweep(
  given: string | StudyInput,
  options: SweepOptions,
  log: Log,
): Promise<PreparedSweep> {
  checkFleetOptions(options);
  if (options.detach && !usesCluster(options))
    throw new InputError('`detach` needs a cluster: run "protosift cluster up", or give `nats` and `redis`');
  const source = typeof given === 'string' ? readStudyFile(studyFileOf(given)) : studyFromValue(given);
  const study = await resolveStudy(source, options, log);
  const origin: Origin = {
    ...(typeof given === 'string' && (isStudyFile(given) ? { file: resolve(given) } : { builtIn: given })),
    dataDir: options.dataDir && resolve(options.dataDir),
    maxRows: options.maxRows,
    python: options.python,
  };
  const layout = new RunLayout(study.manifest);
  // An unknown label must stop the run before its folder is touched.
  fieldsToRecompute(layout, options.recompute);
  checkKernelsFit(layout);
  const out = options.out ?? usualFolder(study.manifest.name);
  checkOutFolder(out);
  if (options.out === undefined) checkOwner(out, origin);
  checkOutputsFit(study.manifest, out);
  return { study, layout, origin, out };
}

/** Writes the outputs from the folder's journal. */
export async function conclude(layout: RunLayout, folder: RunFolder): Promise<Conclusion> {
  const outputs = await writeRunOutputs(storedResults(layout, folder.journal), folder.path);
  const { missingResults, failures } = await surveyRun(layout, folder.journal);
  return { ...outputs, out: folder.path, missingResults, failures: groupFailures(layout, failures) };
}

/** Gives the output folder to `use`, locked and cleared of failures that are to be tried again. */
async function inFolder<Result>(
  { study, layout, origin, out }: PreparedSweep,
  options: SweepOptions,
  log: Log,
  use: (folder: RunFolder) => Promise<Result>,
): Promise<Result> {
  const folder = new RunFolder(out, log);
  try {
    keepSource(out, study);
    folder.begin(layout.manifest, origin);
    if (options.retry) await clearFailures(layout, folder.journal);
    return await use(folder);
  } finally {
    folder.close();
  }
}

/** Computes what is missing and writes the outputs. */
export function sweep(prepared: PreparedSweep, options: SweepOptions, watcher: Watcher): Promise<Conclusion> {
  const { study, layout } = prepared;
  return inFolder(prepared, options, watcher.log, async (folder) => {
    const isWhole = async (): Promise<boolean> => {
      const { missingResults, failures } = await surveyRun(layout, folder.journal);
      return missingResults === 0 && failures.length === 0;
    };
    // A run that is whole here needs no cluster, which may be gone by now.
    const needsCluster = usesCluster(options) && (options.recompute?.length || !(await isWhole()));
    const compute = needsCluster ? (await import('./on-cluster.ts')).computeOnCluster : computeHere;
    await compute(layout, study, folder, options, watcher);
    return conclude(layout, folder);
  });
}

/** Launches the run on the cluster, and says how it stands there. */
export async function sweepDetached(prepared: PreparedSweep, options: SweepOptions, log: Log): Promise<RunStatus> {
  const { launchOnCluster } = await import('./on-cluster.ts');
  const { study, layout } = prepared;
  return inFolder(prepared, options, log, (folder) => launchOnCluster(layout, study, folder, options, log));
}
