import { InputError } from '../../shared/errors.ts';
import { differingPackages } from '../../shared/plugins/dependencies.ts';
import type { ResultReader } from '../../shared/store/store.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { methodsIn } from '../../shared/study/manifest.ts';
import type { PlanSettings } from '../../shared/study/tasks.ts';
import { readGroups } from '../results/survey.ts';

/**
 * A plug-in's hash has the packages that it names, but not those that they load, as scikit-learn does SciPy.
 * Its results are stored with the versions of all, and this refuses to use one that was computed with others.
 */
export async function checkPackages(layout: RunLayout, store: ResultReader, { packages }: PlanSettings): Promise<void> {
  if (!packages) return;
  const labels = new Set<string>();
  let difference: ReturnType<typeof differingPackages>;
  for await (const batch of readGroups(layout, store, layout.addresses())) {
    for (const step of layout.steps) {
      const methods = layout.methodsOf(step).filter((spec) => methodsIn(spec).some(({ plugin }) => plugin));
      for (const { records } of methods.length > 0 ? batch : []) {
        const stored = /"packages":(\{[^}]*\})/.exec(records.get(step.field) ?? '');
        const found = stored && differingPackages(packages, JSON.parse(stored[1]));
        if (!found) continue;
        difference = found;
        for (const { label } of methods) labels.add(label);
      }
    }
  }
  if (!difference) return;
  throw new InputError(
    `the stored results of ${[...labels].join(', ')} were computed with ${difference.theirs}, and this Python has ` +
      `${difference.ours}; compute them again with \`recompute\`, or name the earlier interpreter with \`python\``,
  );
}
