import { messageOf } from '../shared/errors.ts';
import { type ChildMessage, killFamily } from './pool/child-host.ts';
import type { Job } from './pool/job.ts';
import { ThreadHost } from './pool/thread-host.ts';

// The work runs in a thread, so that this one is free to notice that the worker has gone, even during an endless loop.
const thread = new ThreadHost({ info: console.error, warn: console.error });
const never = new AbortController().signal;

async function answer(job: Job): Promise<ChildMessage> {
  try {
    return { reply: await thread.run(job, never) };
  } catch (error) {
    return { died: messageOf(error) };
  }
}

process.on('message', async (job: Job) => process.send?.(await answer(job)));
process.on('disconnect', () => killFamily(process.pid));
// A shutdown signals every process. The worker decides when this one ends; dying first would look like a crash.
process.on('SIGTERM', () => {});
if (!process.connected) killFamily(process.pid);
