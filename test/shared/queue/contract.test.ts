import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { silentLog } from '../../../shared/log.ts';
import { EmbeddedQueue } from '../../../shared/queue/embedded-queue.ts';
import { NatsQueue } from '../../../shared/queue/nats-queue.ts';
import { DEFAULT_PLAN_SETTINGS } from '../../../shared/study/tasks.ts';
import { startNats } from '../../support/servers.ts';
import { until } from '../../support/until.ts';

const queues = {
  embedded: async () => ({ queue: new EmbeddedQueue(), stop() {} }),
  async nats() {
    const server = await startNats();
    const queue = await NatsQueue.connect({ url: server.url, patience: 'once' }, silentLog);
    return { queue, stop: () => queue.close().then(server.stop) };
  },
};

describe.each(Object.keys(queues))('the %s queue', (kind) => {
  let queue, stop, run;
  const ticket = (task) => ({ run, plan: run, task });
  beforeAll(async () => ({ queue, stop } = await queues[kind]()));
  afterAll(() => stop());
  beforeEach(async () => {
    run = randomBytes(8).toString('hex');
    await queue.open(run, DEFAULT_PLAN_SETTINGS);
  });

  it('hands out tickets in order, one a pull, and survives being opened again', async () => {
    await queue.publish(run, [0, 1, 2].map(ticket));
    await queue.open(run, DEFAULT_PLAN_SETTINGS);
    expect((await queue.pull(run)).ticket).toEqual(ticket(0));
    expect(await queue.backlog(run)).toBe(2);
    expect((await queue.pull(run)).ticket).toEqual(ticket(1));
  });

  it('delivers a ticket that is published again', async () => {
    for (const _ of [1, 2]) {
      await queue.publish(run, [ticket(7)]);
      const delivery = await queue.pull(run);
      expect(delivery.ticket).toEqual(ticket(7));
      delivery.ack();
    }
    expect(await queue.pull(run)).toBeUndefined();
  });

  it('delivers again after each nak', async () => {
    await queue.publish(run, [ticket(3)]);
    for (let delivered = 0; delivered < 5; delivered++) {
      const delivery = await until('it is delivered', () => queue.pull(run));
      expect(delivery.ticket).toEqual(ticket(3));
      delivery.nak(0);
    }
  });

  it('lets more than a thousand tickets be out at once', async () => {
    await queue.publish(
      run,
      Array.from({ length: 1_100 }, (_, task) => ticket(task)),
    );
    for (let task = 0; task < 1_100; task++) expect((await queue.pull(run)).ticket.task).toBe(task);
  });

  it('has no backlog once removed, however often', async () => {
    await queue.publish(run, [ticket(0)]);
    for (const _ of [1, 2]) await queue.remove(run);
    expect(await queue.backlog(run)).toBeUndefined();
  });
});
