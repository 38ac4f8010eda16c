import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, sep } from 'node:path';
import { hashBytes, hashValue } from '../hash.ts';
import type { Inspection, LocalPlugin, ModuleAddress, Usage } from './plugin.ts';

const VERSION_DIGITS = 16;
/** A file system's clock may lag by this much. */
const CLOCK_MS = 20;
const IN_PACKAGE = /node_modules|(site|dist)-packages/;
/** The machine's own files: what libraries read to count its cores, tell its time zone and the like. */
const SYSTEM_FILE = /^\/(proc|sys|(private\/)?etc|System|(usr\/)?(s?bin|lib(64)?)|usr\/share)\//;

export function hashFile(path: string): string {
  return hashBytes(readFileSync(path));
}

function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder + sep);
}

function realFile(path: string): { path: string; changed: number }[] {
  try {
    const stats = statSync(path);
    return stats.isFile() ? [{ path: realpathSync(path), changed: stats.ctimeMs }] : [];
  } catch {
    // It was only looked for, or is gone, or was a word of a command and no path at all.
    return [];
  }
}

/** The files that can bear on a result, without those that the plug-in made itself, the system's and caches. */
export function inputFiles({ files, since }: Usage, { location }: ModuleAddress): string[] {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  // A plug-in may itself lie in such a folder, as does the copy that a launcher sends to a host.
  const ownCache = [join(cache, 'protosift/workers'), cache].find((folder) => isInside(folder, location));
  const isForeign = (path: string): boolean =>
    (SYSTEM_FILE.test(path) && !isInside(dirname(location), path)) ||
    (isInside(cache, path) && !(ownCache && isInside(ownCache, path)));
  const inputs = files
    .flatMap(realFile)
    .filter(({ changed }) => changed < since - CLOCK_MS || changed > Date.now() + CLOCK_MS)
    .map(({ path }) => path)
    .filter((path) => !isForeign(path));
  return [...new Set(inputs)];
}

/** What a plug-in's version covers, and the version of each name in its module. No folder of this machine enters it. */
export function versioned(
  address: ModuleAddress,
  { sources, environment, usage }: Inspection,
  listed: readonly string[],
): { files: LocalPlugin['files']; versionOf(offer: Inspection['offers'][number]): string } {
  const named = [...new Set([...sources, ...listed])];
  const known = new Set(named.map((path) => realpathSync(path)));
  const folder = dirname(address.location);
  const nameOf = (path: string): string => {
    const isBeside = isInside(folder, path) && !IN_PACKAGE.test(relative(folder, path));
    return isBeside ? relative(folder, path).replaceAll(sep, '/') : basename(path);
  };
  const recorded = usage.files
    .filter((path) => !known.has(path))
    .map((path) => ({ path, name: nameOf(path), hash: hashFile(path) }))
    .sort((a, b) => (a.name + a.hash < b.name + b.hash ? -1 : 1));
  const files = [...named.map((path) => ({ path, name: basename(path), hash: hashFile(path) })), ...recorded];
  const content = [address.language, address.isFile || address.location, environment];
  const hashes = files.map(({ name, hash }) => [name, hash]);
  return {
    files: files.map(({ path, hash }) => ({ path, hash })),
    // Release 0.1.0 took a pipeline's transformed rows for prototypes, and those results must not be found.
    versionOf: ({ name, isPipeline }) =>
      hashValue([...content, hashes, name, ...(isPipeline ? ['pipeline'] : [])], VERSION_DIGITS),
  };
}

/** The files of the user's that its version covers, its own source first: all but those of installed packages. */
export function ownFiles({ files, location }: LocalPlugin): LocalPlugin['files'] {
  return files.filter(({ path }) => !IN_PACKAGE.test(relative(dirname(location), path)));
}

/** Python's and its packages' versions, for plug-ins that share an interpreter. */
export function packagesOf(plugins: readonly LocalPlugin[]): Record<string, string> | undefined {
  const entries = plugins.flatMap(({ packages }) => Object.entries(packages));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The packages that both name with different versions, as each has them: `numpy 2.1.0, scipy 1.14.0`. */
export function differingPackages(
  ours: Record<string, string> = {},
  theirs: Record<string, string> = {},
): { ours: string; theirs: string } | undefined {
  const names = Object.keys(ours).filter((name) => Object.hasOwn(theirs, name) && theirs[name] !== ours[name]);
  const list = (versions: Record<string, string>): string =>
    names.map((name) => `${name} ${versions[name]}`).join(', ');
  return names.length > 0 ? { ours: list(ours), theirs: list(theirs) } : undefined;
}
