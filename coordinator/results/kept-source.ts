// What a run was made from, kept in its folder: the study as written, the plug-ins' sources, and all versions.
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { codeHash, packageVersion } from '../../shared/package-files.ts';
import { ownFiles } from '../../shared/plugins/dependencies.ts';
import { parseStored } from '../../shared/study/validation.ts';
import { writeAtomically } from '../../shared/write-atomically.ts';
import type { ResolvedStudy } from '../study/resolve.ts';

/** Any other file that a plug-in opens may hold data or a secret, and run folders get published. */
const CODE_FILE = /\.(py|[cm]?[jt]s)$|[\\/]package\.json$/;

const inside = z.string().refine((path) => !path.split(/[\\/]/).includes('..'));

const indexSchema = z.object({
  versions: z.record(z.string(), z.string()),
  /** Where the originals were, from the run's folder. All other paths start there, and in the folder of copies. */
  root: z.string(),
  study: inside,
  copies: z.array(inside),
  plugins: z.array(
    z.object({
      language: z.enum(['javascript', 'python']),
      location: inside,
      isFile: z.boolean(),
      name: z.string(),
      version: z.string(),
      packages: z.record(z.string(), z.string()),
      files: z.array(z.object({ path: inside, hash: z.string() })),
    }),
  ),
});

export type KeptSource = z.infer<typeof indexSchema>;

export const copiesFolder = (run: string): string => join(run, 'store', 'source');
const indexFile = (run: string): string => join(run, 'store', 'versions.json');

export function currentVersions(): Record<string, string> {
  return { protosift: packageVersion(), build: codeHash(), node: process.version };
}

export function readKeptSource(run: string): KeptSource | undefined {
  const file = indexFile(run);
  return existsSync(file) ? parseStored(indexSchema, readFileSync(file, 'utf8'), file) : undefined;
}

function commonFolder(files: string[]): string {
  let folder = dirname(files[0]);
  const isOutside = (file: string): boolean => relative(folder, file).startsWith(`..${sep}`);
  while (files.some(isOutside) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** The copies lie as the originals did, so that they import each other. */
export function keepSource(run: string, { source, plugins, listedFiles }: ResolvedStudy): void {
  const { file = 'study.json', text = JSON.stringify(source.value, null, 2) } = source.written ?? {};
  const studyFile = join(realpathSync(source.folder), relative(source.folder, file));
  const used = plugins.flatMap(ownFiles).map(({ path }) => path);
  const root = commonFolder([studyFile, ...used]);
  const nameOf = (path: string): string => relative(root, path).replaceAll(sep, '/');
  const kept = used.filter((path) => CODE_FILE.test(path) || listedFiles.includes(path));
  const copies = new Map<string, Buffer>(kept.map((path) => [nameOf(path), readFileSync(path)]));
  copies.set(nameOf(studyFile), Buffer.from(text));

  const folder = copiesFolder(run);
  for (const name of readKeptSource(run)?.copies ?? [])
    if (!copies.has(name)) rmSync(join(folder, name), { force: true });
  for (const [name, content] of copies) {
    const copy = join(folder, name);
    if (!existsSync(copy) || !content.equals(readFileSync(copy))) writeAtomically(copy, content);
  }
  const index: KeptSource = {
    versions: currentVersions(),
    root: relative(realpathSync(resolve(run)), root).replaceAll(sep, '/'),
    study: nameOf(studyFile),
    copies: [...copies.keys()],
    plugins: [...new Map(plugins.map((plugin) => [plugin.version, plugin])).values()].map((plugin) => {
      const { language, location, isFile, name, version, packages } = plugin;
      const files = ownFiles(plugin).map(({ path, hash }) => ({ path: nameOf(path), hash }));
      return { language, location: isFile ? nameOf(location) : location, isFile, name, version, packages, files };
    }),
  };
  writeAtomically(indexFile(run), `${JSON.stringify(index, null, 1)}\n`);
}
