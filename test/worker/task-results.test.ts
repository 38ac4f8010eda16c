import { expect, it, onTestFinished, vi } from 'vitest';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { attemptTask } from '../../worker/attempt.ts';
import { resultsOf } from '../../worker/pool/slot.ts';
import { backEndInMemory } from '../support/back-end.ts';
import { resolved } from '../support/studies.ts';

/** The one task of a small study, on a slot whose steps each take `stepMs` of a fake clock. */
async function smallTask(stepMs) {
  vi.useFakeTimers({ toFake: ['performance', 'setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const { layout } = await resolved({ selectors: ['enn'], classifiers: ['naive-bayes', '1nn'] });
  const backEnd = backEndInMemory();
  const { id, plan } = await launch(layout, DEFAULT_PLAN_SETTINGS, backEnd);
  const computed = [];
  const attempt = (onStep = async () => {}, abandon = new AbortController().signal) => {
    const slot = {
      async *run({ part }, abort) {
        for (const step of part.steps) {
          await vi.advanceTimersByTimeAsync(stepMs);
          await onStep(computed.length);
          abort.throwIfAborted();
          computed.push(step);
          yield* resultsOf(layout, { ...part, steps: [step] }, ['{}']);
        }
      },
    };
    const delivery = { ticket: { run: id, plan: plan.id, task: 0 }, ack() {}, nak() {}, working() {} };
    const tables = async () => new Uint8Array(1);
    return attemptTask(delivery, { layout, plan }, slot, { ...backEnd, tables, abandon });
  };
  const stored = async () => 9 - (await surveyRun(layout, backEnd.store)).missingResults;
  return { attempt, stored, computed, store: backEnd.store, id, plan };
}

it('stores a finished result while its task goes on', async () => {
  const { attempt, stored } = await smallTask(8_000);
  const seen = [];
  await attempt(async () => seen.push(await stored()));
  expect(seen).toEqual([0, 1, 2]);
});

it('keeps what is finished when the task is given up', async () => {
  const { attempt, stored } = await smallTask(1);
  const abandon = new AbortController();
  await attempt(async (done) => done === 5 && abandon.abort(), abandon.signal);
  expect(await stored()).toBe(5);
});

it('does not compute again what a lost worker stored', async () => {
  const { attempt, stored, computed, store, id, plan } = await smallTask(1);
  const abandon = new AbortController();
  await attempt(async (done) => done === 5 && abandon.abort(), abandon.signal);
  await store.claim({ run: id, plan: plan.id, task: 0, token: 'lost', leaseMs: 0 });
  await attempt();
  expect(computed.slice(5)).toEqual([0, 2, 0, 1, 2]);
  expect(await stored()).toBe(9);
});

it('hands the rest of a task that overruns its estimate to other threads, in batches of the measured size', async () => {
  const { attempt, store, id, plan } = await smallTask(8_000);
  expect(plan.tasks).toBe(1);
  await attempt();
  expect(await store.run(id)).toMatchObject({ plan: { tasks: 3 }, done: { tasks: 1, results: 3 } });
  const rest = await store.tasks(plan.id, [1, 2]);
  expect(rest.map(({ parts }) => parts.map(({ address }) => address.fold))).toEqual([[1], [2]]);
});
