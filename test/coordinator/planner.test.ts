import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planRun } from '../../coordinator/dispatch/planner.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { resolved } from '../support/studies.ts';

const empty = { read: async (groups) => groups.map(() => new Map()) };

it('plans each missing result once, after its selection, and the longest task first', async () => {
  const { layout } = await resolved({ meta: {}, repeats: 2 });
  const keysIn = (parts) =>
    parts.flatMap(({ address, steps }) =>
      steps.map((step) => `${layout.groupOf(address)} ${layout.steps[step].field}`),
    );
  const all = keysIn((await surveyRun(layout, empty)).missing);

  const property = fc.asyncProperty(fc.subarray(all), fc.constantFrom(0, 0.002, 100), async (stored, seconds) => {
    const fieldsIn = (group) => stored.filter((key) => key.startsWith(group)).map((key) => [key.split(' ')[1], '{}']);
    const survey = await surveyRun(layout, { read: async (groups) => groups.map((group) => new Map(fieldsIn(group))) });
    const { plan, tasks } = planRun(layout, survey, DEFAULT_PLAN_SETTINGS, seconds);
    const parts = tasks.flatMap((task) => task.parts);
    const planned = keysIn(parts);

    expect(planned.filter((key) => !stored.includes(key)).sort()).toEqual(
      all.filter((key) => !stored.includes(key)).sort(),
    );
    expect(planned.filter((key) => stored.includes(key) && !key.includes('selection'))).toEqual([]);
    expect(tasks.reduce((sum, { results }) => sum + results, plan.storedResults)).toBe(all.length);
    expect(tasks.map(({ cost }) => cost)).toEqual(tasks.map(({ cost }) => cost).sort((a, b) => b - a));
    for (const steps of parts.map((part) => part.steps.map((step) => layout.steps[step]))) {
      for (const [index, { kind, selector }] of steps.entries())
        if (kind === 'score') expect(steps[index - 1].selector).toBe(selector);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

it('plans one method under two labels once', async () => {
  const { layout } = await resolved({ selectors: ['enn', { method: 'enn', label: 'again' }] });
  expect((await surveyRun(layout, empty)).missingResults).toBe(3 * 3);
});

it('cross-validates a dataset above caseBMaxRows with no selection only', async () => {
  const { layout } = await resolved({ meta: { caseBMaxRows: 149 } });
  expect(layout.stepsAt({ dataset: 0, repeat: 0, fold: 0 }).map((step) => layout.steps[step].selector)).toEqual([
    0, 0, 0,
  ]);
});

it('never batches a plug-in, starts it first, and gives each plug-in classifier after a quick selector a task', async () => {
  const { manifest } = await resolved({ selectors: ['none', 'enn'], classifiers: ['1nn', 'naive-bayes'], folds: 10 });
  const plugin = { language: 'javascript', target: './slow.mjs' };
  const planWith = async (changes) => {
    const layout = new RunLayout({ ...manifest, ...changes });
    return planRun(layout, await surveyRun(layout, empty), DEFAULT_PLAN_SETTINGS);
  };
  const { plan, tasks } = await planWith({ selectors: [manifest.selectors[0], { ...manifest.selectors[1], plugin }] });
  expect(plan.unknownTasks).toBe(10);
  expect(tasks.slice(0, 10).map(({ parts, cost }) => [parts.length, cost])).toEqual(Array(10).fill([1, undefined]));
  const classifiers = manifest.classifiers.map((spec) => ({ ...spec, plugin }));
  expect((await planWith({ classifiers })).plan.unknownTasks).toBe(2 * 2 * 10);
});
