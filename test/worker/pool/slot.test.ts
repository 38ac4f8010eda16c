import { expect, it, onTestFinished } from 'vitest';
import { silentLog } from '../../../shared/log.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../../shared/study/tasks.ts';
import { Slot } from '../../../worker/pool/slot.ts';
import { resolved } from '../../support/studies.ts';

it('fails a built-in method that overruns in a thread, and computes the steps on both sides of it', async () => {
  const { layout, tables } = await resolved({
    selectors: ['none'],
    classifiers: [{ method: 'ml-random-forest', trees: 2_000 }, 'naive-bayes'],
    datasets: ['generated:waveform'],
  });
  const slot = new Slot(silentLog);
  onTestFinished(() => slot.close());
  const [address] = layout.addresses();
  const part = { address, steps: layout.stepsAt(address) };
  const work = { layout, table: [...tables.values()][0], part, isolated: false, limits: { timeoutSeconds: 1.5 } };
  const results = [];
  for await (const result of slot.run(work, new AbortController().signal)) results.push(result);
  expect(results.map(({ text }) => JSON.parse(text))).toMatchObject([
    { kind: 'selection' },
    { kind: 'failure', cause: 'timeout' },
    { kind: 'score' },
  ]);
});

it('holds no built-in method to the default limit', async () => {
  const { layout, tables } = await resolved({ selectors: ['enn'], classifiers: ['svm'] });
  const slot = new Slot(silentLog);
  onTestFinished(() => slot.close());
  const [address] = layout.addresses();
  const part = { address, steps: layout.stepsAt(address) };
  const limits = { ...DEFAULT_PLAN_SETTINGS, timeoutSeconds: 0.001 };
  const work = { layout, table: [...tables.values()][0], part, isolated: false, limits };
  const kinds = [];
  for await (const { text } of slot.run(work, new AbortController().signal)) kinds.push(JSON.parse(text).kind);
  expect(kinds).toEqual(['selection', 'score']);
});
