// The agent's side of sending plug-ins.
import { join } from 'node:path';
import { OperationError } from '../../shared/errors.ts';
import { ownFiles } from '../../shared/plugins/dependencies.ts';
import type { PluginFinder } from '../../shared/plugins/finder.ts';
import { type LocalPlugin, titleOf } from '../../shared/plugins/plugin.ts';

/** A package that the plug-in does not name may be missing on one side: libraries load some only where they find them. */
function versionDifferences(copy: LocalPlugin, original: LocalPlugin): string[] {
  const [there, here] = [copy, original].map(({ environment, packages }) => ({ ...packages, ...environment }));
  const isNamed = (name: string): boolean => name in original.environment || name in copy.environment;
  return Object.keys({ ...here, ...there })
    .filter((name) => there[name] !== here[name] && (isNamed(name) || (name in there && name in here)))
    .map((name) => `${name} is ${there[name] ?? 'missing'} there and ${here[name] ?? 'missing'} here`);
}

/**
 * The copy of a launcher's plug-in under `folder`. It keeps the original's version only once loading it has shown the
 * same files and the same versions of Python and its packages. Messages are worded for the launcher's terminal.
 */
export async function loadCopy(original: LocalPlugin, folder: string, finder: PluginFinder): Promise<LocalPlugin> {
  const { language, location, isFile, name, files, version } = original;
  const target = `${isFile ? join(folder, location) : location}:${name}`;
  const copies = ownFiles(original).map(({ path }) => join(folder, path));
  const [copy] = await finder.all({ language, target, folder, files: copies });
  const subject = `plug-in ${titleOf(original)}`;
  const differences = versionDifferences(copy, original);
  if (differences.length > 0) {
    throw new OperationError(
      `${subject} could give other numbers, since ${differences.join(', and ')}; name a matching interpreter with \`remotePython\``,
    );
  }
  const stranger = copy.files.find(({ hash }) => !files.some((file) => file.hash === hash));
  if (stranger) throw new OperationError(`${subject} would load ${stranger.path}, which differs from the file here`);
  return { ...copy, version };
}
