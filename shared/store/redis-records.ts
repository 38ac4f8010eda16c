import { z } from 'zod';
import { count, parseStored, planSchema, planSettingsSchema } from '../study/validation.ts';
import { type Launcher, type RunRecord, TOTAL_NAMES, type Totals, UNKNOWN_USER, type WorkerStatus } from './store.ts';

type Fields = Record<string, string>;

const stateSchema = z.enum(['active', 'done', 'cancelled']);

const launcherSchema: z.ZodType<Launcher> = z.object({
  user: z.string(),
  launchedAt: z.iso.datetime().optional(),
  waiting: z.boolean(),
  collected: count,
});

export const workerSchema: z.ZodType<WorkerStatus> = z.object({
  id: z.string(),
  host: z.string(),
  threads: count,
  busy: count,
  protosiftVersion: z.string(),
  codeHash: z.string(),
  plugins: z.array(z.string()),
  skipping: z.array(z.object({ run: z.string(), reason: z.string() })),
  draining: z.boolean(),
  trouble: z.string().optional(),
  lacksQueue: z.boolean().optional(),
});

/** From the run's hash and that of its launchers. */
export function parseRun(id: string, fields: Fields, launchers: Fields): Omit<RunRecord, 'running' | 'tended'> {
  const what = `The record of run ${id} in Redis`;
  const plan = parseStored(planSchema, fields.plan, what);
  const sum = (name: string): number => parseStored(z.number(), fields[name] ?? '0', what);
  const known = Object.values(launchers).map((text) => parseStored(launcherSchema, text, what));
  return {
    id,
    name: fields.name,
    state: parseStored(stateSchema, JSON.stringify(fields.state), what),
    plan: { ...plan, tasks: plan.tasks + sum('addedTasks') },
    done: Object.fromEntries(TOTAL_NAMES.map((name) => [name, sum(name)])) as Totals,
    launchers: known.length > 0 ? known : [{ user: UNKNOWN_USER, waiting: true, collected: 0 }],
    endedAt: fields.endedAt,
    next: fields.next ? parseStored(planSettingsSchema, fields.next, what) : undefined,
  };
}
