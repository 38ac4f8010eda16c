import { expect, it } from 'vitest';
import { planRun } from '../../coordinator/dispatch/planner.ts';
import { Mirror } from '../../coordinator/results/mirror.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { NO_TOTALS, recordText } from '../../shared/store/store.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { failureRecord } from '../../worker/pool/job.ts';
import { resultsOf } from '../../worker/pool/slot.ts';
import { backEndInMemory, resultsInMemory } from '../support/back-end.ts';
import { resolved } from '../support/studies.ts';

it('copies finished tasks in bounded steps, each once, and starts over with a new plan', async () => {
  const { layout } = await resolved({ selectors: ['none'], classifiers: ['1nn'], folds: 10, repeats: 40 });
  const { store, log } = backEndInMemory();
  const { id } = layout.manifest;
  const text = recordText(failureRecord('error', 'any record will do', 0));
  const finishAllBut = async (unfinished) => {
    const { plan, tasks } = planRun(layout, await surveyRun(layout, resultsInMemory()), DEFAULT_PLAN_SETTINGS, 0);
    await store.startPlan(layout.manifest, plan, tasks, (await store.run(id))?.plan.id);
    for (const [task, { parts }] of tasks.slice(unfinished).entries()) {
      const attempt = { run: id, plan: plan.id, task: task + unfinished, token: 'worker', leaseMs: 1e6 };
      await store.claim(attempt);
      const results = resultsOf(layout, parts[0], [text, text]);
      await store.commit(attempt, { results, totals: NO_TOTALS, rest: [] });
    }
  };
  const to = resultsInMemory();
  const mirror = new Mirror(layout, { from: store, to, log, limits: DEFAULT_PLAN_SETTINGS });
  const foldsAfterStep = async () => {
    await mirror.catchUp(await store.run(id));
    return (await surveyRun(layout, to)).failures.length / 2;
  };

  await finishAllBut(100);
  expect([await foldsAfterStep(), await foldsAfterStep(), await foldsAfterStep()]).toEqual([250, 300, 300]);
  await to.remove((await surveyRun(layout, to)).failures.map(({ key }) => key));
  expect(await foldsAfterStep()).toBe(0);
  await finishAllBut(0);
  expect([await foldsAfterStep(), await foldsAfterStep()]).toEqual([250, 400]);
});
