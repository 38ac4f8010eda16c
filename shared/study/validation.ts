import { z } from 'zod';
import { OperationError } from '../errors.ts';
import { checkFormat } from './format.ts';
import { runId } from './keys.ts';
import type { Manifest } from './manifest.ts';
import type { Counts, ResultRecord } from './records.ts';
import type { Plan, Task, Ticket } from './tasks.ts';

export const count = z.int().nonnegative();
const id = z.string().regex(/^[0-9a-f]{16}$/);

export const ticketSchema: z.ZodType<Ticket> = z.object({ run: id, plan: id, task: count });

const pieceSchema = z.object({
  address: z.object({ dataset: count, repeat: count.optional(), fold: count.optional() }),
  steps: z.array(count),
  results: count.default(0),
  cost: z.number().optional(),
  reuses: z.literal(true).optional(),
});

export const taskSchema: z.ZodType<Task> = z.object({
  // Protosift 0.1.0 stored the address as `place`.
  parts: z.array(z.preprocess((part: { place?: unknown }) => ({ address: part.place, ...part }), pieceSchema)),
  results: count,
  cost: z.number().optional(),
});

export const planSettingsSchema = z.object({
  timeoutSeconds: z.number().positive(),
  builtInTimeoutSeconds: z.number().positive().optional(),
  packages: z.record(z.string(), z.string()).optional(),
  ackWaitSeconds: z.number().positive(),
  restartsThreads: z.boolean().optional(),
});

export const planSchema: z.ZodType<Plan> = planSettingsSchema.extend({
  id,
  codeHash: z.string(),
  protosiftVersion: z.string(),
  plugins: z.array(z.string()),
  tasks: count,
  cost: z.number(),
  unknownTasks: count.default(0),
  results: count,
  storedResults: count,
  storedFailures: count,
});

const areaSums = z.array(z.array(z.number()));

/** Checked by hand, since a large run holds tens of millions of these numbers. */
function isCounts(value: unknown): value is Counts {
  const { actual, correct, predicted, auc } = (value ?? {}) as Partial<Counts>;
  if (!Array.isArray(actual) || !Array.isArray(correct) || !Array.isArray(predicted)) return false;
  const isPerClass = (list: unknown): boolean =>
    Array.isArray(list) && list.length === actual.length && list.every((rows) => Number.isInteger(rows) && rows >= 0);
  return (
    correct.length === predicted.length &&
    isPerClass(actual) &&
    correct.every(isPerClass) &&
    predicted.every(isPerClass) &&
    (auc === undefined || (isPerClass(auc?.sets) && areaSums.safeParse(auc.sums).data?.length === correct.length))
  );
}

const counts = z.custom<Counts>(isCounts);
const packed = z.union([z.string(), z.object({ x: z.string(), y: z.array(count) })]);
const cost = { ms: z.number(), host: z.string() };

export const recordSchema: z.ZodType<ResultRecord> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('score'),
    outer: counts,
    inner: counts.optional(),
    empty: z.literal(true).optional(),
    ...cost,
  }),
  z.object({
    kind: z.literal('selection'),
    before: count,
    after: count,
    classes: z.object({ before: z.array(count), after: z.array(count) }).optional(),
    noise: z.object({ changed: count, removed: count }).optional(),
    fingerprint: z.string(),
    kept: packed.optional(),
    innerKept: z.array(packed).optional(),
    ...cost,
  }),
  z.object({ kind: z.literal('dataset'), values: z.record(z.string(), z.number()), ...cost }),
  z.object({ kind: z.literal('timing'), ...cost }),
  z.object({
    kind: z.literal('failure'),
    cause: z.enum(['error', 'timeout', 'crash']),
    message: z.string(),
    stack: z.string().optional(),
    timeoutSeconds: z.number().optional(),
    ...cost,
  }),
]);

/** `what` names the stored thing in the error. */
export function parseStored<Value>(schema: z.ZodType<Value>, text: string, what: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch (cause) {
    throw new OperationError(`${what} is damaged, or was not written by protosift.`, { cause });
  }
}

/** A manifest's id hashes all the rest, so a matching id shows that it is as protosift wrote it. */
export function parseManifest(text: string, what: string): Manifest {
  const manifest = parseStored(z.looseObject({}), text, what) as unknown as Manifest;
  checkFormat(manifest.format, what);
  if (manifest.id !== runId(manifest)) throw new OperationError(`${what} was changed after protosift wrote it.`);
  return manifest;
}
