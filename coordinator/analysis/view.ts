import { InputError, unknownName } from '../../shared/errors.ts';
import { ANALYSIS_SETTINGS, type AnalysisSettings, settingsFrom } from '../../shared/study/analysis-settings.ts';
import { quotedList } from '../../shared/wording.ts';
import type { RunResults } from '../results/run-results.ts';
import { positiveClassProblem } from '../study/positive-class.ts';

/** Another look at a run: other settings, or only some names. `*` in a name stands for any text. */
export interface View extends Partial<AnalysisSettings> {
  datasets?: string[];
  selectors?: string[];
  classifiers?: string[];
}

/** Commas within brackets belong to a label, as in `f(a=1, b=2)`, and so do those of an entry that is a name itself. */
function splitNames(entry: string, names: string[]): string[] {
  if (names.includes(entry)) return [entry];
  const parts = [''];
  let depth = 0;
  for (const character of entry) {
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character)) depth--;
    if (character === ',' && depth <= 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** A name as written; or else those that fit it as a pattern, whatever their spaces. */
function namesFitting(kind: string, entry: string, names: string[]): string[] {
  if (names.includes(entry)) return [entry];
  const unspaced = (text: string) => text.replace(/\s/g, '');
  const escaped = unspaced(entry).replace(/[\\^$.+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(`^${escaped.replace(/\*+/g, '.*')}$`);
  const fitting = names.filter((name) => pattern.test(unspaced(name)));
  if (fitting.length === 0) throw new InputError(unknownName(kind, entry, names));
  return fitting;
}

export function indicesOf(kind: string, names: string[], wanted: string[] | undefined): number[] {
  if (!wanted) return [...names.keys()];
  const chosen = wanted.flatMap((entry) => splitNames(entry, names)).flatMap((part) => namesFitting(kind, part, names));
  if (chosen.length === 0) throw new InputError(`the list of ${kind}s is empty`);
  return [...names.keys()].filter((index) => chosen.includes(names[index]));
}

export function isSubset({ datasets, selectors, classifiers }: View): boolean {
  return Boolean(datasets ?? selectors ?? classifiers);
}

const pick = <Item>(items: Item[], indices: number[]): Item[] => indices.map((index) => items[index]);

/** The run as if the study had asked for this. The baseline stays in any subset of the selectors. */
export function viewOf(results: RunResults, view: View): RunResults {
  const { manifest } = results;
  const analysis = settingsFrom(ANALYSIS_SETTINGS, view, manifest.analysis);
  if (analysis.metric === 'auc' && !manifest.protocol.classScores)
    throw new InputError(
      'this run stored no class scores; run its study with analysis: { metric: auc }, which reuses its selections',
    );
  const labels = manifest.selectors.map(({ label }) => label);
  if (view.baseline !== undefined) {
    const fitting = namesFitting('baseline', view.baseline, labels);
    if (fitting.length > 1) throw new InputError(`the baseline must be one selector, not ${quotedList(fitting)}`);
    [analysis.baseline] = fitting;
  }

  const wantedSelectors = view.selectors?.concat(analysis.baseline ?? []);
  const selectors = indicesOf('selector', labels, wantedSelectors);
  const datasets = indicesOf(
    'dataset',
    manifest.datasets.map(({ name }) => name),
    view.datasets,
  );
  const classifiers = indicesOf(
    'classifier',
    manifest.classifiers.map(({ label }) => label),
    view.classifiers,
  );
  const noPositive = positiveClassProblem(pick(manifest.datasets, datasets), analysis.positive);
  if (noPositive) throw new InputError(noPositive);
  return {
    manifest: {
      ...manifest,
      name: isSubset(view) ? `${manifest.name} (subset)` : manifest.name,
      analysis,
      datasets: pick(manifest.datasets, datasets),
      selectors: pick(manifest.selectors, selectors),
      classifiers: pick(manifest.classifiers, classifiers),
    },
    async readDataset(dataset) {
      const { folds, compressions, features } = await results.readDataset(datasets[dataset]);
      return {
        folds: folds.map((fold) => ({
          ...fold,
          selections: pick(fold.selections, selectors),
          timings: pick(fold.timings, selectors),
          scores: pick(fold.scores, selectors).map((scores) => pick(scores, classifiers)),
        })),
        compressions: pick(compressions, selectors),
        features,
      };
    },
  };
}
