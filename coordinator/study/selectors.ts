import { unknownName } from '../../shared/errors.ts';
import { type DatasetSpec, methodsIn, type SelectorSpec } from '../../shared/study/manifest.ts';
import { variesByClassifier } from '../../shared/study/variants.ts';
import { quotedList } from '../../shared/wording.ts';
import { checkDistinct } from './entries.ts';
import { STUDY_LIMITS } from './limits.ts';
import { type Draft, draftsOf, type Surroundings } from './selector-drafts.ts';
import type { KeyPath } from './study-source.ts';

/** A selector, with where its entry was written. */
export interface Located {
  spec: SelectorSpec;
  path: KeyPath;
}

/** A selector is named by its label, or by its method where only one selector has that method. */
export function findSelectorSpec(specs: readonly SelectorSpec[], name: string): SelectorSpec | undefined {
  const byMethod = specs.filter(({ method }) => method === name);
  return specs.find(({ label }) => label === name) ?? (byMethod.length === 1 ? byMethod[0] : undefined);
}

function specOf({ candidates }: Draft, match?: SelectorSpec): SelectorSpec {
  const matched = candidates.map(({ values, spec }) => ({ values, spec: { ...spec, ...(match && { match }) } }));
  return { ...matched[0].spec, ...(matched.length > 1 && { candidates: matched }) };
}

export function resolveSelectors(around: Surroundings, entries: readonly unknown[]): Located[] {
  const { source } = around;
  const drafts: (Draft & { path: KeyPath })[] = [];
  let count = 0;
  for (const [index, value] of entries.entries()) {
    const path = ['selectors', index];
    for (const draft of draftsOf(around, value, path)) {
      drafts.push({ ...draft, path });
      count += draft.candidates.length;
    }
    if (count > STUDY_LIMITS.selectors)
      throw source.mistake(path, `the study has more than ${STUDY_LIMITS.selectors} selectors, which is the limit`);
  }
  checkDistinct(
    source,
    'selector',
    'label',
    drafts.map(({ label, path }) => [label, path]),
  );
  const matchable = drafts.filter(({ match }) => match === undefined).map((draft) => specOf(draft));
  const matchOf = (name: string, path: KeyPath): SelectorSpec => {
    const found = findSelectorSpec(matchable, name);
    if (found && !variesByClassifier(found)) return found;
    const labels = matchable.map(({ label }) => label);
    const cause = found
      ? `${found.label} keeps other rows for each classifier, so it has no one size to match`
      : `match must name a selector of this study: ${unknownName('selector', name, labels)}`;
    throw source.mistake([...path, 'match'], cause);
  };
  return drafts.map(({ path, ...draft }) => ({
    spec: specOf(draft, draft.match === undefined ? undefined : matchOf(draft.match, path)),
    path,
  }));
}

/** Why the classes that a selector protects do not fit the data. A list may span datasets, but must serve each. */
export function protectionFault(
  spec: SelectorSpec,
  datasets: readonly Pick<DatasetSpec, 'name' | 'classes'>[],
): string | undefined {
  const known = [...new Set(datasets.flatMap(({ classes }) => classes))];
  for (const part of methodsIn(spec)) {
    if (!('protect' in part) || !Array.isArray(part.protect)) continue;
    const { protect } = part;
    const unknown = protect.find((name) => !known.includes(name));
    if (unknown !== undefined) return `protect: ${unknownName('class', unknown, known)}`;
    const unserved = datasets.find(({ classes }) => !protect.some((name) => classes.includes(name)));
    if (unserved) return `protect: dataset "${unserved.name}" has no class ${quotedList(protect)}; add one of its own`;
  }
  return undefined;
}
