import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import { type Analysis, isQuality, type Measure } from '../analysis/analyse.ts';
import type { Contrast, Verdict } from '../analysis/contrasts.ts';
import type { Ranking } from '../analysis/ranking.ts';
import { adviceSentence, advised, dominatedIn, objectionTo } from './advice.ts';
import type { Block, Item, TextTable } from './document.ts';
import {
  abridged,
  capitalised,
  fixed,
  type Lister,
  metricName,
  noiseName,
  pClause,
  percent,
  points,
  signed,
  significant,
} from './format.ts';
import { ONE_SPLIT } from './notes.ts';
import { omnibusSentence } from './ranking-blocks.ts';

const CONTROL_VERDICTS: Record<Verdict, string> = {
  better: 'beats',
  worse: 'does worse than',
  'not-significant': 'is not shown to beat',
  untestable: 'cannot be tested, on so little, against',
};

const MAX_CONTROLS = 8;
const FULL_SET = 'the full training set';

const verb = (names: unknown[], one: string, many: string) => (names.length === 1 ? one : many);

/** In a sentence, the label `none` would be misread. */
function spoken({ tradeOffs }: Measure, name: string): string {
  const isNone = name === 'none' && tradeOffs.some((other) => other.name === name && other.role === 'no-selection');
  return isNone ? FULL_SET : name;
}

/** A label keeps its case at the start of a sentence. */
const opening = (sentence: string) => (sentence.startsWith(FULL_SET) ? capitalised(sentence) : sentence);

/** All classifiers together, or the only one that has results. */
export function leadingMeasure({ measures }: Analysis): Measure | undefined {
  return measures.filter((measure) => isQuality(measure) && measure.order.length > 0).at(-1);
}

function rankedClassifiers({ measures }: Analysis): Measure[] {
  return measures.filter(({ kind, order }) => kind === 'classifier' && order.length > 0);
}

function contrastsOf({ standings }: Measure): Contrast[] {
  return standings.flatMap(({ versusBaseline }) => versusBaseline ?? []);
}

function withVerdict(measure: Measure, verdict: Verdict): string[] {
  const names = new Set(contrastsOf(measure).flatMap((contrast) => (contrast.verdict === verdict ? [contrast.a] : [])));
  return measure.order.filter((name) => names.has(name)).map((name) => spoken(measure, name));
}

/** Those of `entries` that share the best rank. */
function bestOf<Entry extends { name: string; rank: number }>(entries: Entry[], { order }: Ranking): Entry[] {
  const best = entries.find(({ name }) => name === order[0]);
  return entries.filter(({ rank }) => rank === best?.rank);
}

function bestCurves({ curves }: Measure): string[] {
  return curves?.areas ? bestOf(curves.areas.standings, curves.areas).map(({ name }) => name) : [];
}

function bestSentence(measure: Measure, metric: string, list: Lister): string {
  const best = bestOf(measure.tradeOffs, measure);
  const names = list(best.map(({ name }) => spoken(measure, name)));
  const rank = `mean rank ${fixed(best[0].rank)} of ${measure.order.length}`;
  const objections = best
    .filter(objectionTo)
    .map((tradeOff) => `${spoken(measure, tradeOff.name)} ${objectionTo(tradeOff)}`);
  const but = objections.length > 0 ? ` But ${list(objections)}.` : '';
  if (best.length > 1) return `${names} share the best rank in ${metric} (${rank}).${but}`;
  const [{ mean, compression }] = best;
  const result = `scores ${points(mean, 1)}%${compression > 0 ? ` and removes ${percent(compression)} of the rows` : ''}`;
  if (measure.order.length === 1) return `${names} ${result}.${but}`;
  return `${names} ranks best in ${metric} (${rank}): it ${result}.${but}`;
}

function significanceSentence(measure: Measure, baseline: string, list: Lister): string {
  const [better, worse, open, untestable] = (['better', 'worse', 'not-significant', 'untestable'] as const).map(
    (verdict) => withVerdict(measure, verdict),
  );
  if (measure.test === 'none') return `Nothing is tested, since ${ONE_SPLIT}.`;
  if (better.length + worse.length + open.length === 0) {
    return `No difference from ${baseline} could be significant, whatever the scores. Read these findings as a description, and add datasets to test them.`;
  }
  const parts = [
    better.length > 0
      ? `${list(better)} ${verb(better, 'is', 'are')} significantly better than ${baseline}`
      : `No selector is significantly better than ${baseline}`,
    worse.length > 0 && `${list(worse)} ${verb(worse, 'is', 'are')} significantly worse`,
    open.length > 0 && `for ${list(open)} no difference is shown, which does not mean that there is none`,
    untestable.length > 0 && `there are too few datasets to test ${list(untestable)}`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

function frontSentence(measure: Measure, metric: string, list: Lister): string {
  const front = measure.tradeOffs.filter(({ onFront }) => onFront.mean).sort((a, b) => a.compression - b.compression);
  const sound = front.filter((tradeOff) => !objectionTo(tradeOff));
  const names = sound.map(
    ({ name, compression, mean }) => `${spoken(measure, name)} (${percent(compression)}, ${points(mean, 1)}%)`,
  );
  if (measure.order.length < 2 || !sound.some(({ compression }) => compression > 0)) return '';
  const rest = sound.length < front.length ? ', without the selectors that lose a class or are dominated' : '';
  return `The best ${verb(sound, 'trade-off', 'trade-offs')} of compression and mean ${metric} ${verb(sound, 'is', 'are')} ${list(names)}: the Pareto front${rest}.`;
}

const dominatedAmong = ({ tradeOffs }: Measure) => tradeOffs.filter(dominatedIn).map(({ name }) => name);

function randomSentence(measure: Measure, classifiers: Measure[], list: Lister): string {
  const judged = measure.tradeOffs.filter(({ versusRandom }) => versusRandom);
  const beyond = judged.filter(({ versusRandom }) => versusRandom?.mean === 'beyond').map(({ name }) => name);
  const dominated = dominatedAmong(measure);
  const exceptions = classifiers.flatMap((single) => {
    const names = dominatedAmong(single).filter((name) => !dominated.includes(name));
    return names.length > 0 ? [`${list(names)} with ${single.name}`] : [];
  });
  const verdict =
    dominated.length > 0
      ? `Random sampling dominates ${list(dominated)}, in mean or in rank.`
      : `Random sampling dominates no selector${beyond.length > 0 ? ' that it can be set against' : ''}.`;
  const sentences = [
    verdict,
    exceptions.length > 0 &&
      `Taking each classifier alone, it ${dominated.length > 0 ? 'also dominates' : 'does dominate'} ${exceptions.join('; ')}.`,
    beyond.length > 0 &&
      `${list(beyond)} ${verb(beyond, 'removes', 'remove')} more than any random sample, and cannot be judged so.`,
  ];
  return judged.length > 0 ? sentences.filter(Boolean).join(' ') : '';
}

function curveSentence(measure: Measure, list: Lister): string {
  if (!measure.curves?.areas) return '';
  const { budgets, standings, baseline } = measure.curves.areas;
  const best = bestCurves(measure);
  const better = standings.filter(({ versusBaseline }) => versusBaseline?.verdict === 'better').map(({ name }) => name);
  const tested = baseline
    ? ` ${list(better) || 'No curve'} ${better.length > 1 ? 'are' : 'is'} shown to beat ${baseline}.`
    : '';
  return `${list(best)} ${verb(best, 'ranks', 'rank')} best by the area under the budget curve, from ${budgets[0]} to ${budgets.at(-1)}.${tested}`;
}

function controlSentence({ a, b, verdict, difference, adjustedP }: Contrast, { correction }: AnalysisSettings): string {
  const p = Number.isNaN(adjustedP) ? '' : `, ${correction === 'holm' ? 'adjusted ' : ''}${pClause(adjustedP)}`;
  return `${a} ${CONTROL_VERDICTS[verdict]} ${b}, which keeps as many rows (${signed(points(difference))} points${p}).`;
}

function timeSentence({ tradeOffs }: Measure): string {
  const timed = tradeOffs
    .flatMap(({ name, role, seconds }) => (role === 'selector' && seconds !== undefined ? [{ name, seconds }] : []))
    .sort((a, b) => a.seconds - b.seconds)
    .map(({ name, seconds }) => `${significant(seconds, 2)} s (${name})`);
  return timed.length < 2 ? '' : `Selection takes from ${timed[0]} to ${timed.at(-1)} per fold, on average.`;
}

/** Nothing for a single classifier. */
export function classifierTable(analysis: Analysis): Block[] {
  const measures = rankedClassifiers(analysis);
  if (measures.length < 2) return [];
  const { baseline } = analysis.manifest.analysis;
  const hasBaseline = measures.some((measure) => contrastsOf(measure).length > 0);
  const hasCurves = measures.some(({ curves }) => curves?.areMain && curves.areas);
  const titles = [
    'classifier',
    'best curve',
    'best rank',
    'advised, within one point',
    'significantly better than the baseline',
  ];
  const isShown = (_: unknown, column: number) => (column === 1 ? hasCurves : column < 3 || hasBaseline);
  const rows = measures.map((measure) => {
    const pick = advised(measure);
    const contrasts = contrastsOf(measure);
    const isTested = contrasts.some(({ verdict }) => verdict !== 'untestable');
    const best = bestOf(measure.tradeOffs, measure).map(
      ({ name, mean, lostClass }) => `${name} (${points(mean, 1)}%${lostClass ? ', loses a class' : ''})`,
    );
    const advice = pick
      ? `${pick.name} (${percent(pick.compression)} removed, ${signed(points(pick.contrast.difference))} points)`
      : 'no selector';
    return abridged((list) => [
      measure.name,
      list(bestCurves(measure)),
      list(best),
      contrasts.length > 0 ? advice : 'n/a',
      isTested ? list(withVerdict(measure, 'better')) || 'no selector' : 'n/a',
    ]);
  });
  const table: TextTable = {
    kind: 'table',
    caption: `Which selector for which classifier. Each was picked by the test scores shown, which flatters it.${hasBaseline ? ` The baseline is "${baseline}".` : ''}`,
    columns: titles.filter(isShown).map((title) => ({ title, isText: true })),
    rows: rows.map((row) => row.filter(isShown)),
  };
  return [table];
}

function scopeOf({ kind, title, datasets, noise }: Measure): string {
  const data = datasets.length > 1 ? counted(datasets.length, 'dataset') : datasets[0];
  return `${kind === 'overall' ? 'Averaged over' : 'With'} ${title} on ${data}${noise === undefined ? '' : `, with ${noiseName(noise)}`}.`;
}

/** What the numbers say: which selector is best, what to make of that, and what else they show. */
export function findings(analysis: Analysis): Record<'headlines' | 'answer' | 'further', Item[]> {
  const settings = analysis.manifest.analysis;
  const measure = leadingMeasure(analysis);
  const only = (item: Item) => ({ headlines: [item], answer: [], further: [] });
  if (!measure)
    return only({
      text: 'No selector has complete results on any dataset, so there is nothing to rank.',
      scope: analysis.noise === undefined ? '' : `With ${noiseName(analysis.noise)}.`,
    });
  const metric = metricName(settings);
  const scope = scopeOf(measure);
  if (measure.values.flat().every((value) => value === 0))
    return only({
      text: `Every selector scores 0 in ${metric}, so none is better or advised. Try another metric.`,
      scope,
    });
  const baseline = spoken(measure, settings.baseline ?? '');
  const isCompared = contrastsOf(measure).length > 0;
  const areMain = measure.curves?.areMain;
  const items = (write: (list: Lister) => string[]) =>
    abridged((list) => write(list).filter(Boolean).map(opening)).map((sentence) => ({ ...sentence, scope }));
  return {
    headlines: items((list) => [areMain ? curveSentence(measure, list) : '', bestSentence(measure, metric, list)]),
    answer: items((list) =>
      isCompared ? [adviceSentence(measure, metric, baseline), significanceSentence(measure, baseline, list)] : [],
    ),
    further: items((list) => [
      frontSentence(measure, metric, list),
      areMain ? '' : curveSentence(measure, list),
      randomSentence(measure, rankedClassifiers(analysis), list),
      ...measure.controls.slice(0, MAX_CONTROLS).map((control) => controlSentence(control, settings)),
      timeSentence(measure),
      omnibusSentence(measure, settings),
    ]),
  };
}
