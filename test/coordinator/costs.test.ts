import { totalmem } from 'node:os';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runStudy } from '../../api/run-study.ts';
import { withTrials } from '../../api/sweep/trials.ts';
import { formulaCost, learnCosts } from '../../coordinator/dispatch/costs.ts';
import { launch } from '../../coordinator/dispatch/launch.ts';
import { planRun } from '../../coordinator/dispatch/planner.ts';
import { surveyRun } from '../../coordinator/results/survey.ts';
import { RunLayout } from '../../shared/study/layout.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../shared/study/tasks.ts';
import { checkKernelsFit, threadsThatFit } from '../../worker/pool/memory.ts';
import { resultsOf } from '../../worker/pool/slot.ts';
import { ServedRuns } from '../../worker/served-runs.ts';
import { backEndInMemory, resultsInMemory } from '../support/back-end.ts';
import { scratchFolder } from '../support/cli.ts';
import { resolved, SMALL_STUDY } from '../support/studies.ts';

vi.mock('node:os', async (original) => ({ ...(await original()), totalmem: vi.fn(() => 2 ** 34) }));
vi.spyOn(process, 'constrainedMemory').mockReturnValue(0);

async function layoutWith(study, ...shapes) {
  const { manifest } = await resolved({ selectors: ['none'], folds: 10, ...study });
  const datasets = shapes.map((shape, index) => ({ ...manifest.datasets[0], hash: `${index}`, ...shape }));
  return new RunLayout({ ...manifest, datasets });
}

/** The survey of a store in which each step of the first fold took `ms`. */
async function afterOneFold(layout, ms) {
  const store = resultsInMemory();
  const [address] = layout.addresses();
  const steps = layout.stepsAt(address);
  await store.write(
    resultsOf(
      layout,
      { address, steps },
      steps.map(() => JSON.stringify({ ms, host: '' })),
    ),
  );
  return surveyRun(layout, store);
}

describe('costs', () => {
  it('are as measured, and on another dataset corrected by as much', async () => {
    const layout = await layoutWith({ classifiers: ['svm'] }, { rows: 20_000 }, { rows: 40_000 });
    const costsOn = learnCosts(layout, (await afterOneFold(layout, 500_000)).timings);
    const [small, large] = layout.manifest.datasets.map((spec) => formulaCost(layout.manifest, spec, layout.steps[1]));
    expect(costsOn(0)[1]).toBe(500);
    expect(costsOn(1)[1] / ((500 * large) / small)).toBeCloseTo(1, 1);
  });

  it('are known for a plug-in once it has a result, and its batches follow them', async () => {
    const { manifest } = await layoutWith({ classifiers: ['1nn'], selectors: ['enn'] }, {});
    const plugin = { language: 'javascript', target: './slow.mjs' };
    const layout = new RunLayout({ ...manifest, selectors: [{ ...manifest.selectors[0], plugin }] });
    const planAfter = async (ms) => planRun(layout, await afterOneFold(layout, ms), DEFAULT_PLAN_SETTINGS).plan;
    expect(await planAfter(4_000)).toMatchObject({ tasks: 9, cost: 72, unknownTasks: 0 });
    expect((await planAfter(1)).tasks).toBe(1);
  });

  it('are found by trials for every step that has no result', async () => {
    const { layout, tables } = await resolved({ datasets: ['generated:waveform'], classifiers: ['naive-bayes'] });
    const [timings] = await withTrials(layout, await surveyRun(layout, resultsInMemory()), tables);
    expect(timings.map((timing) => timing.seconds > 0)).toEqual(layout.steps.map(() => true));
  });
});

describe('memory', () => {
  const wide = { rows: 250_000, columns: 1_000, attributes: 1_000 };

  it('bounds the threads, and what cannot fit on one is refused with what would', async () => {
    expect(threadsThatFit(await layoutWith({ classifiers: ['1nn'] }, { ...wide, rows: 100_000 }))).toBe(4);
    totalmem.mockReturnValueOnce(2 ** 32);
    const nested = await layoutWith({ classifiers: ['knn'] }, {}, wide);
    expect(() => threadsThatFit(nested)).toThrow(/needs about 10.1 GB .* has 4.0 GB; about 84,000 rows would fit/);
  });

  it("refuses a study that passes a kernel's bound, and the size that it names passes", async () => {
    const check = async (rows) =>
      checkKernelsFit(await layoutWith({ classifiers: ['random-forest'] }, { ...wide, rows }));
    await expect(check(250_000)).rejects.toThrow(/random-forest on .* about 140,000 rows would fit/);
    await check(140_000);
  });

  it('stops a local run before any work', async () => {
    const folder = scratchFolder();
    onTestFinished(folder.remove);
    totalmem.mockReturnValueOnce(10_000);
    const running = runStudy({ ...SMALL_STUDY, datasets: ['builtin:iris'] }, { out: folder.path });
    await expect(running).rejects.toThrow('rows would fit');
  });

  it('keeps the further threads of a worker from a run, or makes it skip the run and say why', async () => {
    const backEnd = backEndInMemory();
    await launch(
      await layoutWith({ classifiers: ['1nn'] }, { ...wide, rows: 100_000 }),
      DEFAULT_PLAN_SETTINGS,
      backEnd,
    );
    const [large, small] = [new ServedRuns(backEnd, []), new ServedRuns(backEnd, [])];
    await large.refresh();
    expect([large.choose(3), large.choose(4)]).toEqual([expect.anything(), undefined]);
    totalmem.mockReturnValueOnce(2 ** 30);
    await small.refresh();
    expect(small.skipping).toMatchObject([{ reason: expect.stringContaining('rows would fit') }]);
  });
});
