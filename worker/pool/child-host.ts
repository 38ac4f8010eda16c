import { type ChildProcess, fork } from 'node:child_process';
import { codeOf } from '../../shared/errors.ts';
import { packageFile } from '../../shared/package-files.ts';
import { describeExit, pluginEnvironment } from '../../shared/plugins/processes.ts';
import type { Host, Job, JobReply } from './job.ts';

export type ChildMessage = { reply: JobReply } | { died: string };

/** With its process group, so that no interpreter that it started is left behind. */
export function killFamily(pid: number): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}

/** A thread in a process of its own, for work that may take a whole process down. It starts on first use. */
export class ChildHost implements Host {
  #child?: ChildProcess;

  run(job: Job, abort: AbortSignal): Promise<JobReply> {
    const child = this.#child ?? this.#start();
    return new Promise((resolve, reject) => {
      const stopListening = (): void => {
        child.off('message', onMessage).off('exit', onExit).off('error', fail);
        abort.removeEventListener('abort', onAbort);
      };
      const fail = (error: unknown): void => {
        stopListening();
        this.#end(child);
        reject(error);
      };
      const onAbort = (): void => fail(abort.reason);
      const onExit = (status: number | null, signal: string | null): void =>
        fail(new Error(`its process ${describeExit(status, signal)}`));
      const onMessage = (message: ChildMessage): void => {
        stopListening();
        if ('reply' in message) resolve(message.reply);
        else fail(new Error(message.died));
      };
      child.on('message', onMessage).on('exit', onExit).on('error', fail);
      abort.addEventListener('abort', onAbort);
      // Shared memory cannot cross to another process, but a Buffer over it is copied. A failed send shows as an exit.
      child.send({ ...job, table: job.table && Buffer.from(job.table) }, () => {});
    });
  }

  async close(): Promise<void> {
    if (this.#child) this.#end(this.#child);
  }

  #start(): ChildProcess {
    const child = fork(packageFile('dist/child.js'), {
      serialization: 'advanced',
      execArgv: [],
      // In a group of its own, a Ctrl-C that drains the worker does not reach it and look like a crash.
      detached: true,
      // What a plug-in prints must not mix with the tables on standard output.
      stdio: ['ignore', 2, 2, 'ipc'],
      env: pluginEnvironment(),
    });
    child.once('exit', () => this.#end(child));
    this.#child = child;
    return child;
  }

  #end(child: ChildProcess): void {
    if (this.#child !== child) return;
    this.#child = undefined;
    if (child.pid !== undefined) killFamily(child.pid);
  }
}
