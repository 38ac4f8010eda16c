// Which selector a report advises, and how it says so.

import { counted } from '../../shared/wording.ts';
import { type Measure, ROPE, type TradeOff } from '../analysis/analyse.ts';
import type { Contrast } from '../analysis/contrasts.ts';
import { TIE } from '../statistics/ranks.ts';
import { describeLoss } from './class-notes.ts';
import { chance, percent, points, signed } from './format.ts';

type Saver = TradeOff & { contrast: Contrast };

/** `in mean and rank`, `in mean`, `in rank`, or nothing. */
export function dominatedIn({ versusRandom }: TradeOff): string {
  const ways = (['mean', 'rank'] as const).filter((way) => versusRandom?.[way] === 'dominated');
  return ways.length > 0 ? `in ${ways.join(' and ')}` : '';
}

/** Why no finding may recommend a selector, to follow its name. Empty if it may be recommended. */
export function objectionTo(tradeOff: TradeOff): string {
  if (tradeOff.lostClass) return describeLoss(tradeOff.lostClass);
  if (dominatedIn(tradeOff)) return `is dominated by random sampling ${dominatedIn(tradeOff)}`;
  return tradeOff.mean > TIE ? '' : 'scores no more than 0';
}

/** The selectors that remove more rows than the baseline. */
function savers({ tradeOffs, standings }: Measure): Saver[] {
  const baseline = tradeOffs.find((_, index) => !standings[index].versusBaseline);
  return tradeOffs.flatMap((tradeOff, index) => {
    const contrast = standings[index].versusBaseline;
    return contrast && tradeOff.compression > (baseline?.compression ?? 0) + TIE ? [{ ...tradeOff, contrast }] : [];
  });
}

/** Those whose mean stays within a point of the baseline's, from the one that removes most. */
function cheapSavers(measure: Measure): Saver[] {
  return savers(measure)
    .filter(({ contrast }) => contrast.difference >= -ROPE - TIE)
    .sort((a, b) => b.compression - a.compression || b.mean - a.mean);
}

export function advised(measure: Measure): Saver | undefined {
  return cheapSavers(measure).find((saver) => !objectionTo(saver));
}

export function adviceSentence(measure: Measure, metric: string, baseline: string): string {
  const effect = ({ compression, contrast }: Saver) =>
    `removes ${percent(compression)} of the rows and changes ${metric} by ${signed(points(contrast.difference))} points against ${baseline}`;
  const all = savers(measure).sort((a, b) => b.mean - a.mean);
  const [thriftiest] = cheapSavers(measure);
  const pick = advised(measure);
  if (all.length === 0) return '';
  if (!thriftiest) {
    const objection = objectionTo(all[0]);
    return `Shrinking the data costs more than one point on average. The mildest is ${all[0].name}: it ${effect(all[0])}${objection && `, and ${objection}`}.`;
  }
  if (!pick)
    return `No selector is advised for shrinking the data: ${thriftiest.name} ${effect(thriftiest)}, but ${objectionTo(thriftiest)}.`;

  const { verdict, posterior } = pick.contrast;
  return [
    `To shrink the data at a mean cost of at most one point, take ${pick.name}: it ${effect(pick)}${verdict === 'worse' ? ', which is small but significant' : ''}.`,
    posterior && `The probability that it typically loses more than a point is ${chance(posterior.worse)}.`,
    all.length > 1 &&
      `It was picked from ${counted(all.length, 'selector')} by these same test scores, which flatters it: confirm it on other data.`,
    thriftiest.name !== pick.name && `${thriftiest.name} removes at least as much, but ${objectionTo(thriftiest)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
