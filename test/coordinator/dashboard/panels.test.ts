import { describe, expect, it } from 'vitest';
import { panelsOf } from '../../../coordinator/dashboard/panels.ts';

const RUN = {
  ...{ id: '0123', name: 'small', state: 'active', fraction: 0.999, etaSeconds: 30, stalled: null, quietSeconds: 0 },
  results: { total: 10, done: 8, failed: 0, remaining: 2 },
  tasks: { total: 5, done: 4, running: 1, waiting: 0 },
};

const rowOf = (changes, hasOutage = false) =>
  panelsOf({ runs: [{ ...RUN, ...changes }], chosen: '' }, hasOutage).runs.replace(/<.*?>/g, ' ');

describe("a run's row", () => {
  it('never rounds up to 100%', () => {
    expect(rowOf({})).toMatch(/active\s+99%\s+8\/10 results, ETA 30 s; 1 task running, 0 waiting/);
  });

  it('drops an ETA that has passed with nothing new', () => {
    expect(rowOf({ quietSeconds: 20 })).toContain('ETA 30 s');
    expect(rowOf({ quietSeconds: 70 })).toContain('8/10 results, none new for 1 min 10 s;');
  });

  it('has no ETA while a server is away', () => {
    expect(rowOf({}, true)).toContain('8/10 results; 1 task');
  });

  it('gives a stalled run its reason', () => {
    expect(rowOf({ stalled: 'no coordinator', etaSeconds: null })).toMatch(
      /stalled\s+99%\s+8\/10 results; .*no coordinator/s,
    );
  });

  it('does not call a run with failures simply done', () => {
    const results = { total: 10, done: 8, failed: 2, remaining: 0 };
    expect(rowOf({ state: 'done', results, etaSeconds: null })).toMatch(/done, with failures.*2 failed/s);
  });
});

it('shows the hosts and jobs that are starting, lost or waiting', () => {
  const members = [
    { name: 'a', state: 'lost: no room' },
    { name: 'b', state: 'starting' },
    { name: 'slurm', state: '2 pending' },
  ];
  const fleet = { members, workers: [], lostWorkers: [{ id: '1', host: 'c', threads: 4, protosiftVersion: '1' }] };
  expect(panelsOf({ runs: [], chosen: '', fleet }, false).workers.replace(/(<.*?>|\s)+/g, ' ')).toMatch(
    /a lost: no room b starting slurm 2 pending .* 0 threads.* c lost 4/,
  );
});
