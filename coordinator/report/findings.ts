import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import { type Analysis, isQuality, type Measure, ROPE, type TradeOff } from '../analysis/analyse.ts';
import type { Contrast, Verdict } from '../analysis/contrasts.ts';
import { TIE } from '../statistics/ranks.ts';
import type { Block, TextTable } from './document.ts';
import { chance, fixed, listed, metricName, pClause, points, signed, significant } from './format.ts';
import { omnibusSentence } from './ranking-blocks.ts';

const CONTROL_VERDICTS: Record<Verdict, string> = {
  better: 'beats',
  worse: 'does worse than',
  'not-significant': 'is not shown to beat',
  untestable: 'cannot be tested, on so few datasets, against',
};

const verb = (names: unknown[], one: string, many: string) => (names.length === 1 ? one : many);

/** In whole percent, with as many decimals as it takes not to claim all rows or none. */
function percentRemoved(compression: number): string {
  const margin = Math.min(compression, 1 - compression);
  return `${points(compression, margin > TIE ? Math.max(0, Math.ceil(Math.log10(0.005 / margin) + 1e-9)) : 0)}%`;
}

/** In a sentence, the label `none` would be misread. */
function spoken({ tradeOffs }: Measure, name: string): string {
  const isNone = name === 'none' && tradeOffs.some((other) => other.name === name && other.role === 'no-selection');
  return isNone ? 'the full training set' : name;
}

/** All classifiers together, or the only one that has results. */
export function leadingMeasure({ measures }: Analysis): Measure | undefined {
  return measures.filter((measure) => isQuality(measure) && measure.order.length > 0).at(-1);
}

function contrastsOf({ standings }: Measure): Contrast[] {
  return standings.flatMap(({ versusBaseline }) => versusBaseline ?? []);
}

function withVerdict(measure: Measure, verdict: Verdict): string[] {
  const names = new Set(contrastsOf(measure).flatMap((contrast) => (contrast.verdict === verdict ? [contrast.a] : [])));
  return measure.order.filter((name) => names.has(name)).map((name) => spoken(measure, name));
}

function bestRanked({ tradeOffs, order }: Measure): TradeOff[] {
  const best = tradeOffs.find(({ name }) => name === order[0]);
  return tradeOffs.filter(({ rank }) => rank === best?.rank);
}

type Saver = TradeOff & { contrast: Contrast };

/** The selectors that remove more rows than the baseline. */
function savers({ tradeOffs, standings }: Measure): Saver[] {
  const baseline = tradeOffs.find((_, place) => !standings[place].versusBaseline);
  return tradeOffs.flatMap((tradeOff, place) => {
    const contrast = standings[place].versusBaseline;
    return contrast && tradeOff.compression > (baseline?.compression ?? 0) + TIE ? [{ ...tradeOff, contrast }] : [];
  });
}

/** The selector that removes most while its mean stays within a point of the baseline's. */
function thriftiest(measure: Measure): Saver | undefined {
  return savers(measure)
    .filter(({ contrast }) => contrast.difference >= -ROPE - TIE)
    .sort((a, b) => b.compression - a.compression || b.mean - a.mean)[0];
}

function bestSentence(measure: Measure, metric: string): string {
  const best = bestRanked(measure);
  const names = listed(best.map(({ name }) => spoken(measure, name)));
  const scope = measure.kind === 'overall' ? 'Over all classifiers' : `With ${measure.name}`;
  const rank = `mean rank ${fixed(best[0].rank)} of ${measure.order.length}`;
  if (best.length > 1) return `${scope}, ${names} share the best rank in ${metric} (${rank}).`;
  const [{ mean, compression }] = best;
  const result = `scores ${points(mean, 1)}%${compression > 0 ? ` and removes ${percentRemoved(compression)} of the rows` : ''}`;
  if (measure.order.length === 1) return `${scope}, ${names} ${result}.`;
  return `${scope}, ${names} ranks best in ${metric} (${rank}): it ${result}.`;
}

function thriftSentence(measure: Measure, metric: string, baseline: string): string {
  const effect = ({ compression, contrast }: Saver) =>
    `it removes ${percentRemoved(compression)} of the rows and changes ${metric} by ${signed(points(contrast.difference))} points against ${baseline}`;
  const pick = thriftiest(measure);
  if (!pick) {
    const [mildest] = savers(measure).sort((a, b) => b.mean - a.mean);
    return mildest
      ? `Shrinking the data costs more than one point on average. The mildest is ${mildest.name}: ${effect(mildest)}.`
      : '';
  }
  const { verdict, posterior } = pick.contrast;
  const caution = verdict === 'worse' ? ', which is significantly worse' : '';
  const odds = posterior
    ? ` The probability that it typically loses more than a point is ${chance(posterior.worse)}.`
    : '';
  return `To shrink the data at a mean cost of at most one point, take ${pick.name}: ${effect(pick)}${caution}.${odds}`;
}

function significanceSentence(measure: Measure, baseline: string): string {
  const [better, worse, open, untestable] = (['better', 'worse', 'not-significant', 'untestable'] as const).map(
    (verdict) => withVerdict(measure, verdict),
  );
  if (better.length + worse.length + open.length === 0) {
    return `With ${counted(measure.datasets.length, 'dataset')}, no difference from ${baseline} could be significant, whatever the scores. Read these findings as a description, and add datasets to test them.`;
  }
  const parts = [
    better.length > 0
      ? `${listed(better)} ${verb(better, 'is', 'are')} significantly better than ${baseline}`
      : `No selector is significantly better than ${baseline}`,
    worse.length > 0 &&
      `${worse.length > 6 ? counted(worse.length, 'selector') : listed(worse)} ${verb(worse, 'is', 'are')} significantly worse`,
    open.length > 0 && `for ${listed(open)} no difference is shown, which does not mean that there is none`,
    untestable.length > 0 && `there are too few datasets to test ${listed(untestable)}`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

function frontSentence(measure: Measure, metric: string): string {
  const front = measure.tradeOffs.filter(({ onFront }) => onFront.mean).sort((a, b) => a.compression - b.compression);
  const names = front.map(
    ({ name, compression, mean }) => `${spoken(measure, name)} (${percentRemoved(compression)}, ${points(mean, 1)}%)`,
  );
  return `The best trade-offs of compression and mean ${metric}, the Pareto front, ${verb(front, 'is', 'are')} ${listed(names)}.`;
}

/** `in mean and rank`, `in mean`, `in rank`, or nothing. */
export function dominatedIn({ versusRandom }: TradeOff): string {
  const ways = (['mean', 'rank'] as const).filter((way) => versusRandom?.[way] === 'dominated');
  return ways.length > 0 ? `in ${ways.join(' and ')}` : '';
}

function randomSentence({ tradeOffs }: Measure): string {
  const judged = tradeOffs.filter(({ versusRandom }) => versusRandom);
  if (judged.length === 0) return '';
  const dominated = judged.filter(dominatedIn).map(({ name }) => name);
  const beyond = judged.filter(({ versusRandom }) => versusRandom?.mean === 'beyond').map(({ name }) => name);
  const unjudged =
    beyond.length > 0
      ? ` ${listed(beyond)} ${verb(beyond, 'removes', 'remove')} more than any random sample, and cannot be judged so.`
      : '';
  if (dominated.length === 0) return `No selector is dominated by random sampling.${unjudged}`;
  return `Dominated by random sampling, in mean or in rank: ${listed(dominated)}.${unjudged}`;
}

function controlSentence({ a, b, verdict, difference, adjustedP }: Contrast, { correction }: AnalysisSettings): string {
  const p = `${correction === 'holm' ? 'adjusted ' : ''}${pClause(adjustedP)}`;
  return `${a} ${CONTROL_VERDICTS[verdict]} ${b}, a random sample of as many rows (${signed(points(difference))} points, ${p}).`;
}

function timeSentence({ tradeOffs }: Measure): string {
  const timed = tradeOffs
    .flatMap(({ name, role, seconds }) => (role === 'selector' && seconds !== undefined ? [{ name, seconds }] : []))
    .sort((a, b) => a.seconds - b.seconds)
    .map(({ name, seconds }) => `${significant(seconds, 2)} s (${name})`);
  return timed.length < 2 ? '' : `Selection takes from ${timed[0]} to ${timed.at(-1)} per fold, on average.`;
}

function classifierTable(measures: Measure[], { baseline }: AnalysisSettings): TextTable {
  const hasBaseline = measures.some((measure) => contrastsOf(measure).length > 0);
  const titles = [
    'classifier',
    'best rank',
    'most compression within one point',
    'significantly better than the baseline',
  ];
  const rows = measures.map((measure) => {
    const pick = thriftiest(measure);
    const contrasts = contrastsOf(measure);
    const isTested = contrasts.some(({ verdict }) => verdict !== 'untestable');
    return [
      measure.name,
      listed(
        bestRanked(measure).map(({ name, mean }) => `${name} (${points(mean, 1)}%)`),
        2,
      ),
      pick
        ? `${pick.name} (${percentRemoved(pick.compression)} removed, ${signed(points(pick.contrast.difference))} points)`
        : contrasts.length > 0
          ? 'no selector'
          : 'n/a',
      isTested ? listed(withVerdict(measure, 'better'), 5) || 'no selector' : 'n/a',
    ];
  });
  const shown = hasBaseline ? titles.length : 2;
  return {
    kind: 'table',
    caption: `Which selector for which classifier.${hasBaseline ? ` The baseline is "${baseline}".` : ''}`,
    columns: titles.slice(0, shown).map((title) => ({ title, isText: true })),
    rows: rows.map((row) => row.slice(0, shown)),
  };
}

/** What the numbers say, in sentences. */
export function findings(analysis: Analysis): Block[] {
  const settings = analysis.manifest.analysis;
  const measure = leadingMeasure(analysis);
  if (!measure) return ['No selector has complete results on any dataset, so there is nothing to rank.'];
  const metric = metricName(settings);
  const baseline = spoken(measure, settings.baseline ?? '');
  const isCompared = contrastsOf(measure).length > 0;
  const items = [
    bestSentence(measure, metric),
    isCompared ? thriftSentence(measure, metric, baseline) : '',
    isCompared ? significanceSentence(measure, baseline) : '',
    measure.order.length > 1 ? frontSentence(measure, metric) : '',
    randomSentence(measure),
    ...measure.controls.slice(0, 8).map((control) => controlSentence(control, settings)),
    timeSentence(measure),
    omnibusSentence(measure, settings),
  ];
  const classifiers = analysis.measures.filter(({ kind, order }) => kind === 'classifier' && order.length > 0);
  const list: Block = { kind: 'list', items: items.filter(Boolean) };
  return classifiers.length > 1 ? [list, classifierTable(classifiers, settings)] : [list];
}
