import { describe, expect, it } from 'vitest';
import { panelsOf } from '../../../coordinator/dashboard/panels.ts';

const RUN = {
  ...{ id: '0123', name: 'small', state: 'active', fraction: 0.999, etaSeconds: 30, stalled: null, quietSeconds: 0 },
  launchers: [],
  results: { total: 10, done: 8, failed: 0, remaining: 2 },
  tasks: { total: 5, done: 4, running: 1, waiting: 0 },
};

const rowOf = (changes) => panelsOf([{ ...RUN, ...changes }], [], undefined, '').runs.replace(/<.*?>/g, ' ');

describe("a run's row", () => {
  it('never rounds up to 100%', () => {
    expect(rowOf({})).toMatch(/active\s+99%\s+8\/10 results, ETA 30 s; 1 task running, 0 waiting/);
  });

  it('drops an ETA that has passed with nothing new', () => {
    expect(rowOf({ quietSeconds: 20 })).toContain('ETA 30 s');
    expect(rowOf({ quietSeconds: 70 })).toContain('8/10 results, none new for 1 min 10 s;');
  });

  it('gives a stalled run its reason and no ETA', () => {
    expect(rowOf({ stalled: 'no coordinator' })).toMatch(/stalled\s+99%\s+8\/10 results; .*no coordinator/);
  });

  it('does not call a run with failures simply done', () => {
    const results = { total: 10, done: 8, failed: 2, remaining: 0 };
    expect(rowOf({ state: 'done', results, etaSeconds: null })).toMatch(/done, with failures.*2 failed/s);
  });
});
