// A run's data and plug-ins, found again from its folder, perhaps on another machine.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { isCatalogueName } from '../../coordinator/datasets/load.ts';
import { copiesFolder, type KeptSource, readKeptSource } from '../../coordinator/results/kept-source.ts';
import { readOrigin } from '../../coordinator/results/run-folder.ts';
import { studyFileOf } from '../../coordinator/study/built-in.ts';
import { loadDatasets, requestDatasets } from '../../coordinator/study/dataset-entries.ts';
import { findStudyPlugins } from '../../coordinator/study/plugin-entries.ts';
import { type DatasetEntry, studySchema } from '../../coordinator/study/schema.ts';
import { checked, readStudyFile } from '../../coordinator/study/study-source.ts';
import { InputError } from '../../shared/errors.ts';
import { type Log, silentLog } from '../../shared/log.ts';
import { differingPackages, hashFile } from '../../shared/plugins/dependencies.ts';
import { type PluginFinder, withFinder } from '../../shared/plugins/finder.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import type { Manifest } from '../../shared/study/manifest.ts';

export interface ReopenOptions {
  /** Holds the catalogue's files, and those of the user's that are no longer where the run found them. */
  dataDir?: string;
  python?: string;
  threads?: number;
}

export interface Materials {
  /** Packed, by hash. */
  tables: Map<string, Uint8Array>;
  plugins: LocalPlugin[];
}

/** The first of the folders that has the file or glob, at its path or by its name alone. */
function located(path: string, folders: string[]): string {
  if (isCatalogueName(path)) return path;
  const candidates = folders.flatMap((folder) => [resolve(folder, path), resolve(folder, basename(path))]);
  const found = candidates.find((candidate) => existsSync(candidate) || globSync(candidate).length > 0);
  if (found) return found;
  throw new InputError(`the run's data file ${path} is not here; name the folder that holds it with \`dataDir\``);
}

/** From the run's copy; or from the original, where the plug-in reads files of which the run keeps only the hash. */
async function keptPlugin(run: string, kept: KeptSource, index: number, finder: PluginFinder, log: Log) {
  const { language, location, isFile, name, version, packages, files } = kept.plugins[index];
  const lackingIn = (folder: string) =>
    files.find(({ path, hash }) => !existsSync(join(folder, path)) || hashFile(join(folder, path)) !== hash);
  const folder = [copiesFolder(run), resolve(run, kept.root)].find((candidate) => !lackingIn(candidate));
  if (!folder) {
    const file = join(copiesFolder(run), lackingIn(copiesFolder(run))?.path ?? '');
    throw new InputError(`is missing, or is not the file that ${location} read in the run; put that file there`, {
      file,
    });
  }
  const target = `${isFile ? resolve(folder, location) : location}:${name}`;
  const [plugin] = await finder.all({ language, target, folder, files: files.map(({ path }) => path) });
  const changed = differingPackages(plugin.packages, packages);
  if (changed) log.warn(`${location} ran with ${changed.theirs}, and now runs with ${changed.ours}`);
  return { ...plugin, version };
}

export async function reopen(run: string, manifest: Manifest, options: ReopenOptions, log: Log): Promise<Materials> {
  const origin = readOrigin(run);
  const kept = readKeptSource(run);
  // Release 0.1.0 kept no copies, so its runs need their study where it was.
  const file = kept ? join(copiesFolder(run), kept.study) : (origin.file ?? origin.builtIn);
  if (file === undefined)
    throw new InputError(`holds no study; run the study with \`out: ${run}\`, which computes nothing twice`, {
      file: run,
    });
  const source = readStudyFile(studyFileOf(file));
  const study = checked(source, studySchema, source.value);

  const python = options.python ?? origin.python;
  const plugins = kept
    ? await withFinder(python, async (finder) => {
        const loaded: LocalPlugin[] = [];
        for (const index of kept.plugins.keys()) loaded.push(await keptPlugin(run, kept, index, finder, log));
        return loaded;
      })
    : [...(await findStudyPlugins(source, study, python)).values()].map(({ local }) => local);

  const home = kept ? dirname(resolve(run, kept.root, kept.study)) : source.folder;
  const folders = [options.dataDir ?? [], home, '.'].flat();
  const entries = study.datasets.map((value) => {
    const { path, test, ...entry } = (typeof value === 'string' ? { path: value } : value) as DatasetEntry;
    return { ...entry, path: located(path, folders), ...(test && { test: located(test, folders) }) };
  });
  const names = new Set(manifest.datasets.map(({ name }) => name));
  const { tables } = await loadDatasets(
    source,
    requestDatasets(source, entries).filter(({ name }) => names.has(name)),
    { ...manifest.protocol, copies: study.copies },
    { dataDir: options.dataDir ?? origin.dataDir, earlier: manifest.datasets },
    silentLog,
  );
  const changed = manifest.datasets.find(({ hash }) => !tables.has(hash));
  if (changed)
    throw new InputError(`the dataset ${changed.name} is missing here, or is not the table that the run used`);
  return { tables, plugins };
}
