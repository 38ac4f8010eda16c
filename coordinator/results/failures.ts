import type { RunLayout } from '../../shared/study/layout.ts';
import type { FailureRecord } from '../../shared/study/records.ts';
import { parseStored, recordSchema } from '../../shared/study/validation.ts';
import type { StoredFailure } from './survey.ts';

const CAUSES_SHOWN = 5;

/** The failures that share a cause, and the first of them. */
export interface FailureGroup extends Pick<FailureRecord, 'cause' | 'message' | 'stack' | 'host'> {
  /** What `protosift replay` takes. */
  number: number;
  /** Dataset, fold and method. */
  where: string;
  results: number;
}

export function groupFailures(layout: RunLayout, failures: readonly StoredFailure[]): FailureGroup[] {
  const groups = new Map<string, FailureGroup>();
  for (const [index, { place, step, text }] of failures.entries()) {
    const { cause, message, stack, host } = parseStored(recordSchema, text, 'A stored failure') as FailureRecord;
    const where = layout.describe(place, layout.steps[step]);
    const group = groups.get(message) ?? { number: index + 1, where, cause, message, stack, host, results: 0 };
    group.results++;
    groups.set(message, group);
  }
  return [...groups.values()];
}

export function failureHeading({ number, where, host, results }: FailureGroup): string {
  return `failure ${number}: ${where} (on ${host})${results > 1 ? `, and ${results - 1} more with this cause` : ''}`;
}

export function failureDetail({ message, stack }: FailureGroup): string {
  return stack?.includes(message) ? stack : [message, stack].filter(Boolean).join('\n');
}

export function describeFailures(groups: readonly FailureGroup[]): string {
  const shown = groups
    .slice(0, CAUSES_SHOWN)
    .map((group) => `${failureHeading(group)}\n${failureDetail(group).replace(/^/gm, '  ')}`);
  const hidden = groups.length - shown.length;
  return [...shown, ...(hidden > 0 ? [`and ${hidden} more causes; "protosift status" lists them as JSON`] : [])].join(
    '\n',
  );
}
