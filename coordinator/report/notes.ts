import type { Manifest } from '../../shared/study/manifest.ts';
import { counted } from '../../shared/wording.ts';
import type { Analysis } from '../analysis/analyse.ts';
import type { TestName } from '../analysis/contrasts.ts';
import type { Ranking, RankingSettings } from '../analysis/ranking.ts';
import { listed } from './format.ts';

const MAX_REASONS = 8;

export const TEST_NAMES: Record<TestName, string> = {
  wilcoxon: "Wilcoxon's signed-rank test",
  'corrected-t': 'the corrected resampled t-test over the folds',
};

export function describeLevel({ alpha, correction }: Pick<RankingSettings, 'alpha' | 'correction'>): string {
  return `alpha ${alpha}, ${correction === 'holm' ? "Holm's correction" : 'no correction'}`;
}

/** What the marks against the baseline mean. Empty where there are none. */
export function marksLegend(rankings: Ranking[], settings: RankingSettings): string {
  const marked = rankings.filter(({ standings }) => standings.some(({ versusBaseline }) => versusBaseline));
  if (marked.length === 0) return '';
  const tests = new Set(marked.map(({ test }) => TEST_NAMES[test]));
  const test =
    tests.size > 1 ? `${TEST_NAMES.wilcoxon}, or on one dataset ${TEST_NAMES['corrected-t']}` : [...tests][0];
  const meanings = settings.marks === 'paper' ? '+ better (one-sided), blank worse' : '+ better, - worse';
  const isUntestable = marked.some(({ standings }) =>
    standings.some((s) => s.versusBaseline?.verdict === 'untestable'),
  );
  const untestable = isUntestable ? ', n/a too few datasets for any outcome to be significant' : '';
  return `Against the baseline ${settings.baseline} (${test}; ${describeLevel(settings)}): ${meanings}, = no significant difference${untestable}.`;
}

export function describeProtocol({ protocol, datasets }: Manifest): string {
  const ownFolds = datasets.filter(({ readyMadeFolds }) => readyMadeFolds).length;
  const repeats = protocol.repeats > 1 ? `, repeated ${protocol.repeats} times` : '';
  const exception = ownFolds > 0 ? ` (ready-made folds for ${counted(ownFolds, 'dataset')})` : '';
  const folds =
    ownFolds === datasets.length
      ? `cross-validation on ready-made folds${repeats}`
      : `stratified ${protocol.folds}-fold cross-validation${repeats}${exception}`;
  const tuning =
    protocol.tuning === 'nested' ? 'nested tuning' : 'best-of-grid tuning (optimistic: chosen on the test folds)';
  const preprocessing =
    protocol.preprocess === 'per-fold'
      ? 'preprocessing fitted per fold'
      : 'preprocessing fitted on the whole dataset (it sees the test rows)';
  return `${folds}; ${tuning}; ${preprocessing}; seed ${protocol.seed}`;
}

/** Empty for a complete run. */
export function partialNotice({ progress: { complete, failed, pending } }: Analysis): string {
  if (failed + pending === 0) return '';
  const parts = [
    failed > 0 && `${failed} failed`,
    pending > 0 && `${pending} ${pending === 1 ? 'is' : 'are'} not computed yet`,
  ];
  return `Partial: of ${counted(complete + failed + pending, 'result')}, ${parts.filter(Boolean).join(' and ')}.`;
}

/** One sentence for each reason why something is in no table, or in only some. */
function leftOutNotes({ manifest, measures }: Analysis): string[] {
  const places = new Map<string, { kind: string; name: string; reason: string; where: string[] }>();
  for (const measure of measures) {
    for (const entry of measure.leftOut) {
      const key = JSON.stringify(entry);
      if (!places.has(key)) places.set(key, { ...entry, where: [] });
      places.get(key)?.where.push(measure.name);
    }
  }
  const entries = [...manifest.leftOut.map((entry) => ({ kind: 'dataset', ...entry, where: [] })), ...places.values()];
  const sentences = new Map<string, { kind: string; scope: string; reason: string; names: string[] }>();
  for (const { kind, name, reason, where } of entries) {
    const scope = where.length === 0 || where.length === measures.length ? '' : ` of ${listed(where)}`;
    const key = JSON.stringify([kind, scope, reason]);
    if (!sentences.has(key)) sentences.set(key, { kind, scope, reason, names: [] });
    sentences.get(key)?.names.push(name);
  }
  const notes = [...sentences.values()].map(
    ({ kind, scope, reason, names }) =>
      `Left out${scope}: ${kind}${names.length > 1 ? 's' : ''} ${listed(names)} (${reason}).`,
  );
  if (notes.length <= MAX_REASONS) return notes;
  return [
    ...notes.slice(0, MAX_REASONS),
    `More is left out, for ${counted(notes.length - MAX_REASONS, 'other reason')}: see analysis.json.`,
  ];
}

/** What a reader must know before trusting the tables. */
export function caveats(analysis: Analysis): string[] {
  const { manifest, datasets } = analysis;
  const emptied = manifest.selectors.filter((_, selector) =>
    datasets.some((row) => row[selector].scores.some((score) => score.status === 'complete' && score.emptyFolds > 0)),
  );
  const { baseline } = manifest.analysis;
  const unmarked = analysis.measures.filter(({ order }) => order.length > 0 && !order.includes(baseline ?? ''));
  const noBaseline =
    baseline === undefined
      ? 'There is no baseline, so nothing is marked; name one with analysis.baseline or report --baseline.'
      : `The baseline ${baseline} is left out of ${listed(unmarked.map(({ name }) => name))}, so nothing is marked there.`;
  return [
    partialNotice(analysis),
    ...leftOutNotes(analysis),
    unmarked.length > 0 && manifest.selectors.length > 1 ? noBaseline : '',
    emptied.length > 0
      ? `${listed(emptied.map(({ label }) => label))} left no rows in some folds, where the training majority was predicted.`
      : '',
  ].filter(Boolean);
}
