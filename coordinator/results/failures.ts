import { hashValue } from '../../shared/hash.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import type { FailureRecord } from '../../shared/study/records.ts';
import { parseStored, recordSchema } from '../../shared/study/validation.ts';
import { shellWord } from '../../shared/wording.ts';
import type { StoredFailure } from './survey.ts';

const CAUSES_SHOWN = 5;
const ID_DIGITS = 8;

/** The failures of one method that share a cause, and the first of them. */
export interface FailureGroup extends Pick<FailureRecord, 'cause' | 'message' | 'stack' | 'host'> {
  /** What `protosift replay` takes. It follows from the method and the cause, and so stays as the run goes on. */
  id: string;
  /** Among all failed results, counted from 1. */
  number: number;
  /** Dataset, fold and method. */
  where: string;
  results: number;
}

export function groupFailures(layout: RunLayout, failures: readonly StoredFailure[]): FailureGroup[] {
  const { selectors, classifiers } = layout.manifest;
  const groups = new Map<string, FailureGroup>();
  const selectionCauses = new Map<string, string>();
  for (const [index, failure] of failures.entries()) {
    const { cause, message, stack, host } = parseStored(
      recordSchema,
      failure.text,
      'A stored failure',
    ) as FailureRecord;
    const step = layout.steps[failure.step];
    // A failed selection also fails the scores that need it, through no fault of their classifiers.
    const selection = `${failure.key.group} ${'selection' in step && step.selection}`;
    if (step.kind === 'selection') selectionCauses.set(selection, message);
    const isClassifiers = step.kind === 'score' && selectionCauses.get(selection) !== message;
    const method = isClassifiers
      ? classifiers[step.classifier].label
      : 'selector' in step && selectors[step.selector].label;
    const id = hashValue([isClassifiers, method, message], ID_DIGITS);
    const where = layout.describe(failure.address, step);
    const group = groups.get(id) ?? { id, number: index + 1, where, cause, message, stack, host, results: 0 };
    group.results++;
    groups.set(id, group);
  }
  return [...groups.values()];
}

export function failureHeading({ id, where, host, results }: FailureGroup): string {
  return `failure ${id}: ${where} (on ${host})${results > 1 ? `, and ${results - 1} more with this cause` : ''}`;
}

/** `run` is an id or an output folder. */
export function failureCommands(run: string, { id }: FailureGroup): { replay: string; retry: string } {
  const word = shellWord(run.replace(/^-/, './-'));
  return { replay: `protosift replay ${word} ${id}`, retry: `protosift retry ${word}` };
}

export function failureDetail({ message, stack }: FailureGroup): string {
  return stack?.includes(message) ? stack : [message, stack].filter(Boolean).join('\n');
}

export function describeFailures(groups: readonly FailureGroup[]): string {
  const shown = groups
    .slice(0, CAUSES_SHOWN)
    .map((group) => `${failureHeading(group)}\n${failureDetail(group).replace(/^/gm, '  ')}`);
  const hidden = groups.length - shown.length;
  return [...shown, ...(hidden > 0 ? [`and ${hidden} more causes; "protosift status --json" lists all`] : [])].join(
    '\n',
  );
}
