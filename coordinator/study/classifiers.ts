import type { ScoreKind } from '../../shared/methods/classifiers/classifier.ts';
import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import type { ClassifierSpec } from '../../shared/study/manifest.ts';
import { axisOf, checkDistinct, identityOf, namedMethod } from './entries.ts';
import { combinations } from './grids.ts';
import { STUDY_LIMITS } from './limits.ts';
import type { FoundPlugin, StudyPlugins } from './plugin-entries.ts';
import { classifierEntrySchema } from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

function readBuiltIn(source: StudySource, value: unknown, path: KeyPath): Omit<FoundPlugin, 'local' | 'listed'> {
  const [method, written] = namedMethod(source, 'classifier', classifiers, value, path);
  checked(source, classifierEntrySchema(method), written, path);
  const axes = Object.entries(method.parameters).map((named) => axisOf(source, named, written, path, named[1].grid));
  return { identity: identityOf(method), written, axes };
}

export function resolveClassifier(
  source: StudySource,
  value: unknown,
  path: KeyPath,
  plugins?: StudyPlugins,
): ClassifierSpec {
  const { identity, written, axes } = plugins?.get(path.join()) ?? readBuiltIn(source, value, path);
  const label = written.label ?? identity.method;
  if (label === 'compression')
    throw source.mistake([...path, 'label'], 'the label "compression" is taken by that measure');
  const refuse = (cause: string) => source.mistake(path, `classifier "${identity.method}" ${cause}`);
  return { label, ...identity, grid: combinations(axes, STUDY_LIMITS.gridCells, refuse) };
}

export function resolveClassifiers(
  source: StudySource,
  entries: readonly unknown[],
  plugins?: StudyPlugins,
): ClassifierSpec[] {
  const specs = entries.map((value, index) => resolveClassifier(source, value, ['classifiers', index], plugins));
  checkDistinct(
    source,
    'classifier',
    'label',
    specs.map(({ label }, index) => [label, ['classifiers', index]]),
  );
  return specs;
}

/** The class scores that a classifier gives, if any. */
export function scoresOf({ method, version, plugin }: ClassifierSpec, plugins?: StudyPlugins): ScoreKind | undefined {
  if (!plugin) return classifiers.find(({ name }) => name === method)?.scores;
  const found = [...(plugins?.values() ?? [])].find(({ local }) => local.version === version && local.name === method);
  return found?.local.roles.classifier?.scores;
}
