// The agent's side of sending plug-ins.
import { join } from 'node:path';
import { OperationError } from '../../shared/errors.ts';
import type { PluginFinder } from '../../shared/plugins/finder.ts';
import { type LocalPlugin, titleOf } from '../../shared/plugins/plugin.ts';

function environmentDifferences(own: LocalPlugin['environment'], wanted: LocalPlugin['environment']): string[] {
  return Object.keys({ ...wanted, ...own })
    .filter((name) => own[name] !== wanted[name])
    .map((name) => `${name} is ${own[name] ?? 'missing'} there and ${wanted[name] ?? 'missing'} here`);
}

/**
 * The copy of a launcher's plug-in under `folder`. It keeps the original's version only once loading it has shown the
 * same files and the same versions of Python and its packages. Messages are worded for the launcher's terminal.
 */
export async function loadCopy(original: LocalPlugin, folder: string, finder: PluginFinder): Promise<LocalPlugin> {
  const { language, location, isFile, name, files, version } = original;
  const target = `${isFile ? join(folder, location) : location}:${name}`;
  const [copy] = await finder.all({ language, target, folder, files: files.map(({ path }) => join(folder, path)) });
  const subject = `plug-in ${titleOf(original)}`;
  const differences = environmentDifferences(copy.environment, original.environment);
  if (differences.length > 0) {
    throw new OperationError(
      `${subject} could give other numbers, since ${differences.join(', and ')}; name a matching interpreter with \`remotePython\``,
    );
  }
  const stranger = copy.files.find(({ hash }) => !files.some((file) => file.hash === hash));
  if (stranger) throw new OperationError(`${subject} would load ${stranger.path}, which differs from the file here`);
  return { ...copy, version };
}
