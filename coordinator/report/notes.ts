import { counted } from '../../shared/wording.ts';
import { type Analysis, isQuality } from '../analysis/analyse.ts';
import type { TestName } from '../analysis/contrasts.ts';
import type { Ranking, RankingSettings } from '../analysis/ranking.ts';
import type { RunScores } from '../analysis/scores.ts';
import { classNotes } from './class-notes.ts';
import { type Lister, listedInBrief, metricName } from './format.ts';

const MAX_REASONS = 8;

const TEST_NAMES: Record<TestName, string> = {
  wilcoxon: "Wilcoxon's signed-rank test",
  'corrected-t': 'the corrected resampled t-test over the folds',
  none: 'no test',
};

export const ONE_SPLIT = 'one split of one dataset gives one score, and no spread to test it by';

export function describeLevel({ alpha, correction }: Pick<RankingSettings, 'alpha' | 'correction'>): string {
  return `alpha ${alpha}, ${correction === 'holm' ? "Holm's correction" : 'no correction'}`;
}

/** `Wilcoxon's signed-rank test, two-sided; alpha 0.05, Holm's correction` */
export function describeTest(test: TestName, settings: Pick<RankingSettings, 'alpha' | 'correction'>): string {
  return test === 'none' ? `no test: ${ONE_SPLIT}` : `${TEST_NAMES[test]}, two-sided; ${describeLevel(settings)}`;
}

/** What the marks against the baseline mean. Empty where there are none. */
export function marksLegend(rankings: Ranking[], settings: RankingSettings): string {
  const marked = rankings.filter(({ standings }) => standings.some(({ versusBaseline }) => versusBaseline));
  if (marked.length === 0) return '';
  const tests = (['wilcoxon', 'corrected-t'] as const).filter((name) => marked.some(({ test }) => test === name));
  if (tests.length === 0) return `n/a: not tested against the baseline ${settings.baseline}, since ${ONE_SPLIT}.`;
  const test = tests.map((name) => TEST_NAMES[name]).join(', or on one dataset ');
  const meanings = settings.marks === 'paper' ? '+ better (one-sided), blank worse' : '+ better, - worse';
  const isUntestable = marked.some(({ standings }) =>
    standings.some((s) => s.versusBaseline?.verdict === 'untestable'),
  );
  const untestable = isUntestable ? ', n/a too few datasets for any outcome to be significant' : '';
  return `Against the baseline ${settings.baseline} (${test}; ${describeLevel(settings)}): ${meanings}, = no significant difference${untestable}.`;
}

/** Empty for a complete run. */
export function partialNotice({ progress: { complete, failed, pending } }: RunScores): string {
  if (failed + pending === 0) return '';
  const parts = [
    failed > 0 && `${failed} failed`,
    pending > 0 && `${pending} ${pending === 1 ? 'is' : 'are'} not computed yet`,
  ];
  return `Partial: of ${counted(complete + failed + pending, 'result')}, ${parts.filter(Boolean).join(' and ')}.`;
}

/** One sentence for each reason why something is in no table, or in only some. */
function leftOutNotes({ manifest, measures }: Analysis, list: Lister): string[] {
  const byEntry = new Map<string, { kind: string; name: string; reason: string; where: string[] }>();
  for (const measure of measures) {
    for (const entry of measure.leftOut) {
      const key = JSON.stringify(entry);
      if (!byEntry.has(key)) byEntry.set(key, { ...entry, where: [] });
      byEntry.get(key)?.where.push(measure.title);
    }
  }
  const entries = [...manifest.leftOut.map((entry) => ({ kind: 'dataset', ...entry, where: [] })), ...byEntry.values()];
  const sentences = new Map<string, { kind: string; scope: string; reason: string; names: string[] }>();
  for (const { kind, name, reason, where } of entries) {
    const scope = where.length === 0 || where.length === measures.length ? '' : ` of ${list(where)}`;
    const key = JSON.stringify([kind, scope, reason]);
    if (!sentences.has(key)) sentences.set(key, { kind, scope, reason, names: [] });
    sentences.get(key)?.names.push(name);
  }
  const notes = [...sentences.values()].map(
    ({ kind, scope, reason, names }) =>
      `Left out${scope}: ${kind}${names.length > 1 ? 's' : ''} ${list(names)} (${reason}).`,
  );
  if (notes.length <= MAX_REASONS) return notes;
  return [
    ...notes.slice(0, MAX_REASONS),
    `More is left out, for ${counted(notes.length - MAX_REASONS, 'other reason')}: the report lists all.`,
  ];
}

/** A G-mean is 0 as soon as one class is never found, and such a dataset only adds ties. */
function zeroNote({ manifest, measures }: Analysis, list: Lister): string {
  const flat = measures.filter(isQuality).flatMap(({ title, datasets, values }) => {
    const names = datasets.filter((_, dataset) => values.every((row) => row[dataset] === 0));
    return names.length > 0 ? [`with ${title} on ${list(names)}`] : [];
  });
  return flat.length > 0 ? `Every selector scores 0 in ${metricName(manifest.analysis)} ${list(flat)}.` : '';
}

/** What a reader must know before trusting the tables. */
export function caveats(analysis: Analysis, list = listedInBrief): string[] {
  const { manifest, datasets } = analysis;
  const emptied = manifest.selectors.filter((_, selector) =>
    datasets.some((row) => row[selector].scores.some((score) => score.status === 'complete' && score.emptyFolds > 0)),
  );
  const { baseline } = manifest.analysis;
  const unmarked = analysis.measures.filter(({ order }) => order.length > 0 && !order.includes(baseline ?? ''));
  const noBaseline =
    baseline === undefined
      ? 'There is no baseline, so nothing is marked; name one with analysis.baseline or report --baseline.'
      : `The baseline ${baseline} is left out of ${list(unmarked.map(({ title }) => title))}, so nothing is marked there.`;
  return [
    ...leftOutNotes(analysis, list),
    ...classNotes(analysis, list),
    zeroNote(analysis, list),
    unmarked.length > 0 && manifest.selectors.length > 1 ? noBaseline : '',
    emptied.length > 0
      ? `${list(emptied.map(({ label }) => label))} left no rows in some folds, where the training majority was predicted.`
      : '',
  ].filter(Boolean);
}
