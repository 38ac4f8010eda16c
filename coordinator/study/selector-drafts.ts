import type { Params } from '../../shared/methods/parameters.ts';
import type { ClassifierSpec, SelectorSpec } from '../../shared/study/manifest.ts';
import { outputOfSpec } from '../../shared/study/variants.ts';
import { resolveClassifier, scoresOf } from './classifiers.ts';
import { combinations, product } from './grids.ts';
import { STUDY_LIMITS } from './limits.ts';
import type { StudyPlugins } from './plugin-entries.ts';
import { inputsOf } from './schema.ts';
import { readSelectorEntry, type SelectorEntry } from './selector-entry.ts';
import type { KeyPath, StudySource } from './study-source.ts';

export interface Surroundings {
  source: StudySource;
  plugins?: StudyPlugins;
  /** The study's. */
  classifiers: readonly ClassifierSpec[];
}

/** One of the selectors that an entry's lists make. Unless it is tuned, it has one candidate, with no values. */
export interface Draft {
  label: string;
  /** What tells it from the entry's others, as in `keep=0.1`. */
  varying: string[];
  candidates: NonNullable<SelectorSpec['candidates']>;
  /** The label of the selector whose size it matches. */
  match?: string;
}

function guideOf(around: Surroundings, { definition, written }: SelectorEntry, path: KeyPath): SelectorSpec['guide'] {
  if (!definition?.guide) return undefined;
  const { source, plugins, classifiers } = around;
  const named = written.for ?? definition.guide.default;
  // A default is the method as it comes, so that what the selector keeps does not hang on the study's classifiers.
  const inStudy = classifiers.find(({ label }) => label === written.for);
  const guide =
    inStudy ?? (named === undefined ? undefined : resolveClassifier(source, named, [...path, 'for'], plugins));
  const { needsScores } = definition.guide;
  const serves = (scores?: string): boolean => scores === needsScores || (needsScores === true && scores !== undefined);
  const unable = needsScores && (guide ? [guide] : classifiers).find((spec) => !serves(scoresOf(spec, plugins)));
  if (unable) {
    const cause = `${definition.name} needs ${needsScores === true ? 'class scores' : needsScores}, which ${unable.label} does not give; name another classifier with for`;
    throw source.mistake([...path, 'for'], cause);
  }
  return guide ?? 'scored';
}

function conflictOf(spec: SelectorSpec, { definition }: SelectorEntry): string | undefined {
  const constructing = spec.inputs?.find((input) => outputOfSpec(input) === 'prototypes');
  if (constructing && definition?.inputs?.needRows)
    return `it counts votes for real rows, and ${constructing.label} constructs prototypes`;
  if (definition?.budget && spec.params.balance === 'free' && outputOfSpec(spec) !== 'ranking')
    return 'only a ranking can share the budget freely; make balance proportional or equal';
  return definition?.conflict?.(spec.params);
}

function specOf(entry: SelectorEntry, label: string, values: Params, inputs: SelectorSpec[]): SelectorSpec {
  const { identity, definition, written, ranks } = entry;
  const usual = ranks ? 'proportional' : definition?.budget;
  const params = Object.entries(values).filter(([name, value]) => name !== 'balance' || value !== usual);
  const { protect } = written;
  return {
    label,
    ...identity,
    params: Object.fromEntries(params),
    ...(definition?.inputs && { inputs }),
    ...(protect !== undefined && { protect: protect === 'minority' ? protect : [protect].flat().map(String).sort() }),
    ...(ranks && { ranks }),
  };
}

/** Without a label of its own, a selector shows all that was written for it; with one, only what tells it apart. */
function naming(entry: SelectorEntry, values: Params, inputs: Draft[], others: Record<string, unknown>) {
  const { axes, written, identity } = entry;
  const own = axes
    .filter(({ form }) => form !== 'default')
    .map(({ name, form }) => ({
      text: `${name}=${form === 'tuned' ? 'tuned' : values[name]}`,
      varies: form === 'list',
    }));
  for (const [name, value] of Object.entries(others)) {
    if (value !== undefined)
      own.push({ text: `${name}=${value}`, varies: name === 'match' && Array.isArray(written.match) });
  }
  const varying = [
    ...inputs.flatMap((input) => input.varying),
    ...own.flatMap(({ text, varies }) => (varies ? [text] : [])),
  ];
  const details =
    written.label === undefined ? [...inputs.map(({ label }) => label), ...own.map(({ text }) => text)] : varying;
  return {
    label: `${written.label ?? identity.method}${details.length > 0 ? `(${details.join(', ')})` : ''}`,
    varying,
  };
}

/** `enn.k`, and `enn#2.k` where a wrapper tunes that twice. */
function joinedValues(parts: readonly Params[]): Params {
  const joined: Record<string, Params[string]> = {};
  for (const [index, values] of parts.entries()) {
    for (const [name, value] of Object.entries(values))
      joined[name in joined ? name.replace(/\.(?=[^.]*$)/, `#${index + 1}.`) : name] = value;
  }
  return joined;
}

export function draftsOf(around: Surroundings, value: unknown, path: KeyPath): Draft[] {
  const { source, plugins } = around;
  const entry = readSelectorEntry(source, value, path, plugins);
  const { axes, written, identity } = entry;
  const refuse = (cause: string) => source.mistake(path, `selector "${identity.method}" ${cause}`);
  const limit = STUDY_LIMITS.selectors;
  const choices = inputsOf(source, value, path).map(([input, at]) => {
    const drafts = draftsOf(around, input, at);
    if (drafts[0].match === undefined) return drafts;
    throw source.mistake([...at, 'match'], 'match is for a selector that stands alone; give this one keep or rows');
  });
  const guide = guideOf(around, entry, path);
  const [fixed, tuned] = [false, true].map((isTuned) =>
    combinations(
      axes.filter(({ form }) => (form === 'tuned') === isTuned),
      limit,
      refuse,
    ),
  );

  const draftOf = (values: Params, inputs: Draft[], match?: string): Draft => {
    const guideLabel = written.for !== undefined && typeof guide === 'object' ? guide.label : undefined;
    const protect = written.protect === undefined ? undefined : [written.protect].flat().join('+');
    const { label, varying } = naming(entry, values, inputs, { match, for: guideLabel, protect });
    const inputCandidates = product(
      inputs.map((input) => input.candidates),
      limit / tuned.length,
      refuse,
    );
    const candidates = inputCandidates.flatMap((chosen) =>
      tuned.map((cell) => {
        const own = Object.fromEntries(Object.entries(cell).map(([name, set]) => [`${identity.method}.${name}`, set]));
        const plain = specOf(
          entry,
          label,
          { ...values, ...cell },
          chosen.map(({ spec }) => spec),
        );
        const spec = { ...plain, ...(guide && { guide }) };
        const conflict = conflictOf(spec, entry);
        if (conflict) throw source.mistake(path, `selector "${identity.method}": ${conflict}`);
        return { values: joinedValues([...chosen.map((input) => input.values), own]), spec };
      }),
    );
    return { label, varying, candidates, match };
  };
  return product(choices, limit / fixed.length, refuse).flatMap((inputs) =>
    fixed.flatMap((values) => [written.match].flat().map((match) => draftOf(values, inputs, match))),
  );
}
