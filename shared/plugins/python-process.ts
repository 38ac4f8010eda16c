import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { InputError } from '../errors.ts';
import { packageFile } from '../package-files.ts';
import { PluginError } from '../plugin-error.ts';
import { inputFiles } from './dependencies.ts';
import { type Inspection, LOAD_LIMIT_SECONDS, type ModuleAddress, type Usage } from './plugin.ts';
import { describeExit, pluginEnvironment } from './processes.ts';

/** Each thread has its own interpreter, and a sum that is split over threads may round differently on each machine. */
const THREAD_LIMITS = ['OMP_NUM', 'OPENBLAS_NUM', 'MKL_NUM', 'BLIS_NUM', 'VECLIB_MAXIMUM', 'NUMEXPR_NUM', 'NUMBA_NUM'];
const SETTINGS = {
  ...Object.fromEntries(THREAD_LIMITS.map((name) => [`${name}_THREADS`, '1'])),
  // The order of a set of strings depends on it.
  PYTHONHASHSEED: '0',
  PYTHONUNBUFFERED: '1',
};
const PREFIX_BYTES = 16;
/** After an exit, how long its last words may take to arrive. A process that it started can hold the pipes open. */
const LAST_WORDS_MS = 500;

/** On the wire: the lengths of both parts as two doubles, the header as JSON, then the arrays one after the other. */
export interface Reply<Header> {
  header: Header;
  values: Float64Array;
}

interface Outcome {
  usage: Usage;
  error?: string;
  traceback?: string;
  kind?: PluginError['kind'];
}

interface CallSettings {
  /** Interrupts the call, which then fails with this message. */
  alarm?: { message: string; signal: AbortSignal };
  /** Told what the call used, even if it failed. */
  onUsage?(usage: Usage): void;
}

type StandardInput = 'ignore' | 'inherit';

/** One interpreter running `bridge.py`, which answers one request at a time. While idle it keeps no process alive. */
class PythonProcess {
  isAlive = true;
  readonly #child: ChildProcess;
  readonly #pipes: Socket[];
  #chunks: Buffer[] = [];
  #received = 0;
  #lastWords = '';
  #pending?: { resolve(reply: Reply<Outcome>): void; reject(error: Error): void };

  constructor(python: string, input: StandardInput) {
    this.#child = spawn(python, [packageFile('shared/plugins/python/bridge.py')], {
      // Requests, replies and a crash's traceback have pipes of their own, which no print can disturb.
      stdio: [input, 2, 2, 'pipe', 'pipe', 'pipe'],
      env: { ...pluginEnvironment(), ...SETTINGS },
    });
    this.#pipes = this.#child.stdio.slice(3) as Socket[];
    const [, replies, crashes] = this.#pipes;
    // A broken pipe shows as an exit.
    for (const pipe of this.#pipes) pipe.on('error', () => {});
    replies.on('data', (chunk: Buffer) => this.#receive(chunk));
    crashes.on('data', (text: Buffer) => {
      this.#lastWords += text;
    });
    this.#child.on('error', ({ message }) =>
      this.#end(
        new InputError(`the Python interpreter ${python} cannot be started (${message}); name one with \`python\``),
      ),
    );
    const onEnd = (status: number | null, signal: string | null): void => {
      const cause = `Python ${describeExit(status, signal)}`;
      this.#end(new PluginError(cause, `${cause}\n${this.#lastWords}`.trim(), 'crash'));
    };
    this.#child.on('close', onEnd).on('exit', (status, signal) => {
      this.isAlive = false;
      setTimeout(onEnd, LAST_WORDS_MS, status, signal).unref();
    });
  }

  async request<Header>(
    header: object,
    arrays: readonly ArrayBufferView[] = [],
    { alarm, onUsage }: CallSettings = {},
  ): Promise<Reply<Header>> {
    if (alarm?.signal.aborted) throw new PluginError(alarm.message, alarm.message, 'timeout');
    const text = Buffer.from(JSON.stringify({ ...header, timeoutMessage: alarm?.message }));
    const lengths = Float64Array.of(
      text.length,
      arrays.reduce((sum, array) => sum + array.byteLength, 0),
    );
    const [requests] = this.#pipes;
    for (const handle of [this.#child, ...this.#pipes]) handle.ref();
    requests.cork();
    for (const { buffer, byteOffset, byteLength } of [lengths, text, ...arrays])
      requests.write(new Uint8Array(buffer, byteOffset, byteLength));
    requests.uncork();
    const interrupt = (): boolean => process.platform !== 'win32' && this.#child.kill('SIGALRM');
    alarm?.signal.addEventListener('abort', interrupt);
    const reply = await new Promise<Reply<Outcome>>((resolve, reject) => {
      this.#pending = { resolve, reject };
    }).finally(() => alarm?.signal.removeEventListener('abort', interrupt));
    for (const handle of [this.#child, ...this.#pipes]) handle.unref();
    const { usage, error, traceback, kind } = reply.header;
    onUsage?.(usage);
    if (error !== undefined) throw new PluginError(error, traceback, kind);
    return reply as Reply<Header>;
  }

  async inspect(address: ModuleAddress, name?: string): Promise<Inspection> {
    const { location, isFile, python } = address;
    const timer = setTimeout(() => this.close(), 1_000 * LOAD_LIMIT_SECONDS);
    try {
      const { header } = await this.request<Inspection>({ action: 'inspect', location, isFile, name });
      return { ...header, usage: { ...header.usage, files: inputFiles(header.usage, address) } };
    } catch (error) {
      if (!(error instanceof PluginError)) throw error;
      throw new InputError(
        `${location} cannot be loaded by ${python} (\`python\` names another interpreter):\n${error.stack}`,
      );
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#child.kill('SIGKILL');
  }

  #end(error: Error): void {
    this.isAlive = false;
    for (const pipe of this.#pipes) pipe.destroy();
    this.#pending?.reject(error);
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    if (this.#received < PREFIX_BYTES) return;
    const [textBytes, valueBytes] = new Float64Array(new Uint8Array(Buffer.concat(this.#chunks, PREFIX_BYTES)).buffer);
    const textEnd = PREFIX_BYTES + textBytes;
    if (this.#received < textEnd + valueBytes) return;
    const bytes = Buffer.concat(this.#chunks);
    [this.#chunks, this.#received] = [[], 0];
    const header = JSON.parse(bytes.toString('utf8', PREFIX_BYTES, textEnd));
    this.#pending?.resolve({ header, values: new Float64Array(new Uint8Array(bytes.subarray(textEnd)).buffer) });
  }
}

/** A thread's interpreters, one for each key, started on first use and again after a crash. */
export class Interpreters {
  readonly #running = new Map<string, PythonProcess>();
  readonly #input: StandardInput;

  constructor(input: StandardInput = 'ignore') {
    this.#input = input;
  }

  processFor(key: string, python: string): PythonProcess {
    const known = this.#running.get(key);
    const running = known?.isAlive ? known : new PythonProcess(python, this.#input);
    this.#running.set(key, running);
    return running;
  }

  close(): void {
    for (const running of this.#running.values()) running.close();
  }
}
