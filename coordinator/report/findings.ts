import type { AnalysisSettings } from '../../shared/study/analysis-settings.ts';
import { counted } from '../../shared/wording.ts';
import { type Analysis, isQuality, type Measure, type TradeOff } from '../analysis/analyse.ts';
import type { Contrast, Verdict } from '../analysis/contrasts.ts';
import { adviceSentence, advised, dominatedIn, objectionTo } from './advice.ts';
import type { Block, TextTable } from './document.ts';
import { fixed, listed, metricName, pClause, percent, points, signed, significant } from './format.ts';
import { ONE_SPLIT } from './notes.ts';
import { omnibusSentence } from './ranking-blocks.ts';

const CONTROL_VERDICTS: Record<Verdict, string> = {
  better: 'beats',
  worse: 'does worse than',
  'not-significant': 'is not shown to beat',
  untestable: 'cannot be tested, on so little, against',
};

const verb = (names: unknown[], one: string, many: string) => (names.length === 1 ? one : many);

const whole = (names: string[]) => listed(names, Infinity);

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

// Each sentence below follows its scope, as in `With knn on 8 datasets, `.

function bestSentence(measure: Measure, metric: string): string {
  const best = bestRanked(measure);
  const names = whole(best.map(({ name }) => spoken(measure, name)));
  const rank = `mean rank ${fixed(best[0].rank)} of ${measure.order.length}`;
  const objections = best
    .filter(objectionTo)
    .map((tradeOff) => `${spoken(measure, tradeOff.name)} ${objectionTo(tradeOff)}`);
  const but = objections.length > 0 ? ` But ${objections.join('; ')}.` : '';
  if (best.length > 1) return `${names} share the best rank in ${metric} (${rank}).${but}`;
  const [{ mean, compression }] = best;
  const result = `scores ${points(mean, 1)}%${compression > 0 ? ` and removes ${percent(compression)} of the rows` : ''}`;
  if (measure.order.length === 1) return `${names} ${result}.${but}`;
  return `${names} ranks best in ${metric} (${rank}): it ${result}.${but}`;
}

function significanceSentence(measure: Measure, baseline: string): string {
  const [better, worse, open, untestable] = (['better', 'worse', 'not-significant', 'untestable'] as const).map(
    (verdict) => withVerdict(measure, verdict),
  );
  if (measure.test === 'none') return `nothing is tested, since ${ONE_SPLIT}.`;
  if (better.length + worse.length + open.length === 0) {
    return `no difference from ${baseline} could be significant, whatever the scores. Read these findings as a description, and add datasets to test them.`;
  }
  const parts = [
    better.length > 0
      ? `${whole(better)} ${verb(better, 'is', 'are')} significantly better than ${baseline}`
      : `no selector is significantly better than ${baseline}`,
    worse.length > 0 && `${whole(worse)} ${verb(worse, 'is', 'are')} significantly worse`,
    open.length > 0 && `for ${whole(open)} no difference is shown, which does not mean that there is none`,
    untestable.length > 0 && `there are too few datasets to test ${whole(untestable)}`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

function frontSentence(measure: Measure, metric: string): string {
  const front = measure.tradeOffs.filter(({ onFront }) => onFront.mean).sort((a, b) => a.compression - b.compression);
  const sound = front.filter((tradeOff) => !objectionTo(tradeOff));
  const names = sound.map(
    ({ name, compression, mean }) => `${spoken(measure, name)} (${percent(compression)}, ${points(mean, 1)}%)`,
  );
  if (sound.length === 0) return '';
  const rest = sound.length < front.length ? ', without the selectors that lose a class or are dominated' : '';
  return `the best ${verb(sound, 'trade-off', 'trade-offs')} of compression and mean ${metric} ${verb(sound, 'is', 'are')} ${whole(names)}: the Pareto front${rest}.`;
}

const dominatedAmong = ({ tradeOffs }: Measure) => tradeOffs.filter(dominatedIn).map(({ name }) => name);

function randomSentence(measure: Measure, classifiers: Measure[]): string {
  const judged = measure.tradeOffs.filter(({ versusRandom }) => versusRandom);
  const beyond = judged.filter(({ versusRandom }) => versusRandom?.mean === 'beyond').map(({ name }) => name);
  const dominated = dominatedAmong(measure);
  const exceptions = classifiers.flatMap((single) => {
    const names = dominatedAmong(single).filter((name) => !dominated.includes(name));
    return names.length > 0 ? [`${whole(names)} with ${single.name}`] : [];
  });
  const verdict =
    dominated.length > 0
      ? `random sampling dominates ${whole(dominated)}, in mean or in rank.`
      : `random sampling dominates no selector${beyond.length > 0 ? ' that it can be set against' : ''}.`;
  const sentences = [
    verdict,
    exceptions.length > 0 &&
      `Taking each classifier alone, it ${dominated.length > 0 ? 'also dominates' : 'does dominate'} ${exceptions.join('; ')}.`,
    beyond.length > 0 &&
      `${whole(beyond)} ${verb(beyond, 'removes', 'remove')} more than any random sample, and cannot be judged so.`,
  ];
  return judged.length > 0 ? sentences.filter(Boolean).join(' ') : '';
}

function curveSentence({ curves }: Measure): string {
  if (!curves?.areas) return '';
  const { budgets, standings, order, baseline } = curves.areas;
  const bestRank = standings.find(({ name }) => name === order[0])?.rank;
  const best = standings.filter(({ rank }) => rank === bestRank).map(({ name }) => name);
  const better = standings.filter(({ versusBaseline }) => versusBaseline?.verdict === 'better').map(({ name }) => name);
  const tested = baseline
    ? ` ${whole(better) || 'No curve'} ${better.length > 1 ? 'are' : 'is'} shown to beat ${baseline}.`
    : '';
  return `${whole(best)} ${verb(best, 'ranks', 'rank')} best by the area under the budget curve, from ${budgets[0]} to ${budgets.at(-1)}.${tested}`;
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
  return timed.length < 2 ? '' : `selection takes from ${timed[0]} to ${timed.at(-1)} per fold, on average.`;
}

function classifierTable(measures: Measure[], { baseline }: AnalysisSettings): TextTable {
  const hasBaseline = measures.some((measure) => contrastsOf(measure).length > 0);
  const titles = ['classifier', 'best rank', 'advised, within one point', 'significantly better than the baseline'];
  const rows = measures.map((measure) => {
    const pick = advised(measure);
    const contrasts = contrastsOf(measure);
    const isTested = contrasts.some(({ verdict }) => verdict !== 'untestable');
    return [
      measure.name,
      whole(
        bestRanked(measure).map(
          ({ name, mean, lostClass }) => `${name} (${points(mean, 1)}%${lostClass ? ', loses a class' : ''})`,
        ),
      ),
      pick
        ? `${pick.name} (${percent(pick.compression)} removed, ${signed(points(pick.contrast.difference))} points)`
        : contrasts.length > 0
          ? 'no selector'
          : 'n/a',
      isTested ? whole(withVerdict(measure, 'better')) || 'no selector' : 'n/a',
    ];
  });
  const shown = hasBaseline ? titles.length : 2;
  return {
    kind: 'table',
    caption: `Which selector for which classifier. Each was picked by the test scores shown, which flatters it.${hasBaseline ? ` The baseline is "${baseline}".` : ''}`,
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
  const classifiers = analysis.measures.filter(({ kind, order }) => kind === 'classifier' && order.length > 0);
  const datasets = measure.datasets.length > 1 ? counted(measure.datasets.length, 'dataset') : measure.datasets[0];
  const scope = `${measure.kind === 'overall' ? `Averaged over ${measure.title}` : `With ${measure.title}`} on ${datasets}`;
  if (measure.values.flat().every((value) => value === 0))
    return [`${scope}, every selector scores 0 in ${metric}, so none is better or advised. Try another metric.`];
  const omnibus = omnibusSentence(measure, settings);
  const sentences = [
    bestSentence(measure, metric),
    isCompared && adviceSentence(measure, metric, baseline),
    isCompared && significanceSentence(measure, baseline),
    measure.order.length > 1 && frontSentence(measure, metric),
    randomSentence(measure, classifiers),
    curveSentence(measure),
    ...measure.controls.slice(0, 8).map((control) => controlSentence(control, settings)),
    timeSentence(measure),
    omnibus.charAt(0).toLowerCase() + omnibus.slice(1),
  ];
  const list: Block = { kind: 'list', items: sentences.filter(Boolean).map((sentence) => `${scope}, ${sentence}`) };
  return classifiers.length > 1 ? [list, classifierTable(classifiers, settings)] : [list];
}
