import { expect, it } from 'vitest';
import { pause } from '../../../shared/waiting.ts';
import { TimedHost, TimeIsUp } from '../../../worker/pool/timed-host.ts';

const never = new AbortController().signal;

/** A host whose job is the function that it runs. */
const timedHost = () =>
  new TimedHost({
    async run({ work }, abort) {
      await work(abort);
      abort.throwIfAborted();
      return 'reply';
    },
  });

it('ends a job that is too slow, but allows for the start of a new host', async () => {
  const host = timedHost();
  const slow = { work: (abort) => pause(100, abort) };
  expect(await host.run(slow, 0.01, never)).toBe('reply');
  await expect(host.run(slow, 0.01, never)).rejects.toThrow(TimeIsUp);
  expect(await host.run(slow, 0.01, never)).toBe('reply');
});

it('does not count the time for which the process is frozen', async () => {
  const host = timedHost();
  await host.run({ work() {} }, 1, never);
  const work = () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1_600);
    return pause(1);
  };
  expect(await host.run({ work }, 1.5, never)).toBe('reply');
});
