import type { Params } from '../../shared/methods/parameters.ts';
import { type AnalysisSettings, isOfPositiveClass, type Metric } from '../../shared/study/analysis-settings.ts';
import { quoted } from '../../shared/wording.ts';
import { TIE } from '../statistics/ranks.ts';

const METRIC_NAMES: Record<Metric, string> = {
  accuracy: 'accuracy',
  'balanced-accuracy': 'balanced accuracy',
  'macro-f1': 'macro F1',
  kappa: "Cohen's kappa",
  mcc: 'MCC',
  'g-mean': 'G-mean',
  f1: 'F1',
  precision: 'precision',
  recall: 'recall',
  auc: 'AUC',
};

/** `accuracy`, or `F1 of the class "yes"` */
export function metricName({ metric, positive }: Pick<AnalysisSettings, 'metric' | 'positive'>): string {
  if (!isOfPositiveClass(metric)) return METRIC_NAMES[metric];
  return `${METRIC_NAMES[metric]} of the ${positive === undefined ? 'rarest class' : `class ${quoted(positive)}`}`;
}

export function fixed(value: number, decimals = 2): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '');
}

/** A fraction in hundredths, without the sign of a percentage. */
export function points(fraction: number, decimals = 2): string {
  return fixed(100 * fraction, decimals);
}

export function significant(value: number, digits = 3): string {
  return String(Number(value.toPrecision(digits)));
}

export function pValue(p: number): string {
  if (Number.isNaN(p)) return '';
  if (p === 0) return '<1e-300';
  return p < 0.001 ? p.toExponential(1) : p.toPrecision(p < 0.01 ? 2 : 3);
}

/** `a, b and c`; past `limit` names, the rest are only counted. */
export function listed(names: readonly string[], limit = 12): string {
  const parts = names.length > limit ? [...names.slice(0, limit), `${names.length - limit} more`] : names;
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`;
}

export type Lister = (names: readonly string[]) => string;

export const listedInFull: Lister = (names) => listed(names, Infinity);
export const listedInBrief: Lister = (names) => listed(names, names.length > 7 ? 5 : 7);

/** Each of some texts with its long lists cut short, and in full where that differs. */
export function abridged(write: (list: Lister) => string[]): { text: string; full?: string }[] {
  const full = write(listedInFull);
  return write(listedInBrief).map((text, index) => (text === full[index] ? { text } : { text, full: full[index] }));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `p = 0.03`, or `p <1e-300` */
export function pClause(p: number): string {
  return `p ${p === 0 ? '' : '= '}${pValue(p)}`;
}

/** With a plus sign too, unless it rounds to 0. */
export function signed(number: string): string {
  return Number(number) > 0 ? `+${number}` : number;
}

/** A sampled probability, which is never known to be 0 or 1. */
export function chance(probability: number): string {
  if (probability < 0.01) return '<1%';
  return probability > 0.99 ? '>99%' : `${points(probability, 0)}%`;
}

/** In whole percent, with as many decimals as it takes not to claim all or none. */
export function percent(share: number): string {
  const margin = Math.min(share, 1 - share);
  return `${points(share, margin > TIE ? Math.max(0, Math.ceil(Math.log10(0.005 / margin) + 1e-9)) : 0)}%`;
}

/** `20% label noise`, or `no label noise` */
export function noiseName(share: number): string {
  return `${share > 0 ? `${significant(100 * share, 12)}%` : 'no'} label noise`;
}

/** `C=10 gamma=3` */
export function describeParams(params: Params): string {
  return Object.keys(params)
    .sort()
    .map((name) => `${name}=${params[name]}`)
    .join(' ');
}
