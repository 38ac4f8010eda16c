import { findStudyPlugins } from '../coordinator/study/plugin-entries.ts';
import { argumentSource } from '../coordinator/study/study-source.ts';
import { InputError } from '../shared/errors.ts';
import type { Role } from '../shared/plugins/plugin.ts';
import { hostOf } from '../worker/plugins/host.ts';
import { methodEntry } from './method-entry.ts';

/** A plug-in that a command line names, with the parameters from its `--set`, ready to run in this process. */
export async function pluginMethod(
  target: string,
  role: Role,
  { set = [], python }: { set?: string[]; python?: string },
) {
  const entry = await methodEntry(target, set);
  const [found] = (
    await findStudyPlugins(argumentSource, { selectors: [], classifiers: [], [`${role}s`]: [entry] }, python)
  ).values();
  if (!found) throw new InputError(`${target} is no plug-in; name one as in ./mine.py:select or ./mine.mjs`);
  const written = found.axes.filter(({ form }) => form !== 'default');
  const params = Object.fromEntries(written.map(({ name, values }) => [name, values[0]]));
  const { selector, classifier } = hostOf(found.local);
  return { selector, classifier, params, local: found.local };
}
