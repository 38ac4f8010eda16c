import { findStudyPlugins } from '../../coordinator/study/plugin-entries.ts';
import { studySchema } from '../../coordinator/study/schema.ts';
import { checked, readStudyFile } from '../../coordinator/study/study-source.ts';
import { languageOf, withFinder } from '../../shared/plugins/finder.ts';
import { type LocalPlugin, namesakeOf } from '../../shared/plugins/plugin.ts';
import { type Manifest, methodsIn } from '../../shared/study/manifest.ts';

const STUDY_FILE = /\.(ya?ml|json)$/;

/** The plug-ins that `--plugin` names: a function or class, all those of a file, or all those of a study. */
export function namedPlugins(targets: readonly string[] = [], python?: string): Promise<LocalPlugin[]> {
  return withFinder(python, async (finder) => {
    const plugins: LocalPlugin[] = [];
    for (const target of targets) {
      if (STUDY_FILE.test(target)) {
        const source = readStudyFile(target);
        const found = await findStudyPlugins(source, checked(source, studySchema, source.value), python);
        plugins.push(...[...found.values()].map(({ local }) => local));
      } else {
        plugins.push(...(await finder.all({ language: languageOf(target), target, folder: '.' })));
      }
    }
    return plugins;
  });
}

/** A run's plug-ins as they now stand, under the versions that it knows them by. Only for work that stores nothing. */
export function pluginsAsEdited({ selectors, classifiers }: Manifest, plugins: readonly LocalPlugin[]): LocalPlugin[] {
  return [...selectors, ...classifiers].flatMap(methodsIn).flatMap((spec) => {
    const local = plugins.find(({ version }) => version === spec.version) ?? namesakeOf(spec, plugins);
    return local ? { ...local, version: spec.version } : [];
  });
}
