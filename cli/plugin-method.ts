import { findStudyPlugins } from '../coordinator/study/plugin-entries.ts';
import { argumentSource } from '../coordinator/study/study-source.ts';
import type { ParameterValue } from '../shared/methods/parameters.ts';
import { languageOf } from '../shared/plugins/finder.ts';
import type { Role } from '../shared/plugins/plugin.ts';
import { hostOf } from '../worker/plugins/host.ts';
import { splitSetting } from './options.ts';

/** Python reads a number's text itself, and so keeps `1.0` apart from `1`. */
function readValue(text: string, isPython: boolean): ParameterValue {
  if (text === 'true' || text === 'false') return text === 'true';
  return isPython || Number.isNaN(Number(text)) ? text : Number(text);
}

/** A plug-in that a command line names, with the parameters from its `--set`, ready to run in this process. */
export async function pluginMethod(
  target: string,
  role: Role,
  { set = [], python }: { set?: string[]; python?: string },
) {
  const isPython = languageOf(target) === 'python';
  const settings = set.map(splitSetting).map(([name, text]) => [name, readValue(text, isPython)]);
  const entry = { ...Object.fromEntries(settings), [isPython ? 'python' : 'plugin']: target };
  const [found] = (
    await findStudyPlugins(argumentSource, { selectors: [], classifiers: [], [`${role}s`]: [entry] }, python)
  ).values();
  const { selector, classifier } = hostOf(found.local);
  return { selector, classifier, params: found.expand(1)[0], local: found.local };
}
