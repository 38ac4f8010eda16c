import { budgetParameters } from '../../shared/methods/selectors/budget.ts';
import { selectors, wrappers } from '../../shared/methods/selectors/registry.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import { type Axis, axisOf, identityOf, namedMethod } from './entries.ts';
import type { FoundPlugin, StudyPlugins } from './plugin-entries.ts';
import { type SelectorKeys, selectorEntrySchema, wrapperOf } from './schema.ts';
import { checked, type KeyPath, type StudySource } from './study-source.ts';

/** One entry of a study's selectors, checked, without its inputs. */
export interface SelectorEntry extends Pick<FoundPlugin, 'identity' | 'axes' | 'ranks'> {
  /** Absent for a plug-in. */
  definition?: Selector;
  written: SelectorKeys;
}

const SIZES = ['keep', 'rows', 'match'];

function readBuiltIn(source: StudySource, value: unknown, path: KeyPath): SelectorEntry {
  const wrapper = wrapperOf(value);
  const misnamed = wrappers.find(({ name }) => name === (Object(value).method ?? value));
  if (misnamed && !wrapper) {
    const inputs = misnamed.inputs?.count === 'one' ? 'SELECTOR' : '[SELECTOR, SELECTOR]';
    throw source.mistake(path, `write this selector as { ${misnamed.name}: ${inputs} }`);
  }
  const [definition, given] = wrapper
    ? [wrapper, value as Record<string, unknown>]
    : namedMethod(source, 'selector', selectors, value, path);
  const { name, budget, parameters } = definition;
  const unfit = budget ? undefined : [...SIZES, 'balance'].find((key) => key in given && !(key in parameters));
  if (unfit) {
    const remedy = `to cut what it leaves, write { chain: [${wrapper ? '...' : name}, { method: random, ${unfit}: ... }] }`;
    throw source.mistake(
      [...path, unfit],
      `${name} decides itself how many rows stay, and takes no ${unfit}; ${remedy}`,
    );
  }
  const written = checked(source, selectorEntrySchema(definition), given, path) as SelectorKeys;
  const axes = Object.entries({ ...parameters, ...(budget && budgetParameters) }).map((named) =>
    axisOf(source, [named[0], parameters[named[0]] ?? named[1]], given, path),
  );
  return { definition, identity: identityOf(definition), written, axes };
}

/** Only what was written of `rows` and `balance` enters a key, and `rows` takes the place of `keep`. */
function withOneSize(source: StudySource, entry: SelectorEntry, path: KeyPath): Axis[] {
  const [first, second] = SIZES.filter((key) => key in entry.written);
  if (second)
    throw source.mistake([...path, first], `${first} and ${second} both set the number of rows; give one of them`);
  const unused = first === 'rows' ? ['keep', 'balance'] : ['rows', 'balance'];
  return entry.axes.filter(({ name, form }) => form !== 'default' || !unused.includes(name));
}

export function readSelectorEntry(
  source: StudySource,
  value: unknown,
  path: KeyPath,
  plugins?: StudyPlugins,
): SelectorEntry {
  const entry: SelectorEntry = plugins?.get(path.join()) ?? readBuiltIn(source, value, path);
  return entry.definition?.budget || entry.ranks ? { ...entry, axes: withOneSize(source, entry, path) } : entry;
}
