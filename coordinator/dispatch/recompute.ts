import { InputError } from '../../shared/errors.ts';
import type { ResultStore, Store } from '../../shared/store/store.ts';
import { classifierId, selectionField, selectorId } from '../../shared/study/keys.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { type ClassifierSpec, methodsIn, type SelectorSpec } from '../../shared/study/manifest.ts';
import { indicesOf } from '../analysis/view.ts';
import { readGroups } from '../results/survey.ts';
import { layoutOf } from './launch.ts';
import { holdsOnlyCopy, othersOf } from './launchers.ts';
import { describeLaunchers } from './run-status.ts';

type Method = SelectorSpec | ClassifierSpec;

/** The fields of all results in which a method with one of these labels has a part, at any depth. */
export function fieldsToRecompute(layout: RunLayout, wanted: string[] = []): Set<string> {
  if (wanted.length === 0) return new Set();
  const { manifest, steps } = layout;
  const { selectors, classifiers, protocol } = manifest;
  const idOf = (spec: Method): string => ('grid' in spec ? classifierId(spec, protocol) : selectorId(spec));
  const methods = [...selectors, ...classifiers].flatMap(methodsIn);
  const labels = [...new Set(methods.map(({ label }) => label))];
  const chosen = indicesOf('method', labels, wanted).map((index) => labels[index]);
  const ids = new Set(methods.filter(({ label }) => chosen.includes(label)).map(idOf));

  const affected = steps.filter((step) =>
    layout
      .methodsOf(step)
      .flatMap(methodsIn)
      .some((spec) => ids.has(idOf(spec))),
  );
  // A wrapper would take up the selections of its inputs that an earlier study stored, and nothing else renews those.
  const ownFields = new Set(steps.map(({ field }) => field));
  const leftOver = affected
    .flatMap((step) => (step.kind === 'selection' ? methodsIn(step.spec) : []))
    .flatMap((spec) => ('grid' in spec ? [] : [spec, { ...spec, protect: undefined }]))
    .map((spec) => selectionField(selectorId(spec)))
    .filter((field) => !ownFields.has(field));
  return new Set([...affected.map(({ field }) => field), ...leftOver]);
}

export async function clearFields(layout: RunLayout, fields: ReadonlySet<string>, store: ResultStore): Promise<void> {
  if (fields.size === 0) return;
  for await (const batch of readGroups(layout, store, layout.addresses())) {
    await store.remove(
      batch.flatMap(({ group, records }) =>
        [...fields].filter((field) => records.has(field)).map((field) => ({ group, field })),
      ),
    );
  }
}

/** A run under way would store old results again, and another user would lose what they have not collected. */
export async function checkUnneeded(layout: RunLayout, fields: ReadonlySet<string>, store: Store): Promise<void> {
  if (fields.size === 0) return;
  const groups = new Set(layout.addresses().map((address) => layout.groupOf(address)));
  for (const run of await store.runs('all')) {
    if (run.state !== 'active' && !holdsOnlyCopy({ ...run, launchers: othersOf(run) })) continue;
    const other = await layoutOf(store, run.id);
    const sharesData = other.addresses().some((address) => groups.has(other.groupOf(address)));
    if (!sharesData || !other.steps.some(({ field }) => fields.has(field))) continue;
    throw new InputError(
      `\`recompute\` would remove results of the run ${run.name} (${run.id}, ${describeLaunchers(run)}), which is ` +
        `${run.state === 'active' ? 'active. Let it end or cancel it' : 'not collected yet. Wait until it is'}.`,
    );
  }
}
