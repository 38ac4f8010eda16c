import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const IMPORT = /\b(?:from|import|require\d*)\s*\(?\s*['"]([^'"\n]+)['"]/g;

/** Read from the text, so that an import inside a function counts too. */
export function importsOf(file: string): string[] {
  return [...readFileSync(file, 'utf8').matchAll(IMPORT)].map(([, specifier]) => specifier);
}

function findPackage(name: string, importer: string): string | undefined {
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(join(path, 'package.json')));
  return found && realpathSync(found);
}

function dependenciesOf(folder: string): string[] {
  const { dependencies, optionalDependencies, peerDependencies } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  );
  return Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies });
}

/** The packages that these files import, however deeply: for each folder of a new `node_modules`, its source. */
export function packagesOf(files: readonly string[]): Map<string, string> {
  const sources = new Map<string, string>();
  /** `parents` are the folders in which Node will look for it, the nearest first. */
  const wanted = files.flatMap((importer) =>
    importsOf(importer)
      .flatMap((specifier) => /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0] ?? [])
      .map((name) => ({ name, importer, parents: [''] })),
  );
  for (const { name, importer, parents } of wanted) {
    const source = findPackage(name, importer);
    const folders = parents.map((parent) => join(parent, 'node_modules', name));
    const visible = folders.find((folder) => sources.has(folder));
    if (!source || (visible && sources.get(visible) === source)) continue;
    const folder = visible ? folders[0] : join('node_modules', name);
    if (sources.has(folder)) continue;
    sources.set(folder, source);
    const next = { importer: join(source, 'package.json'), parents: [folder, ...(visible ? parents : [''])] };
    wanted.push(...dependenciesOf(source).map((dependency) => ({ name: dependency, ...next })));
  }
  return sources;
}
