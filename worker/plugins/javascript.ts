import { inspect } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { rowArrays } from '../../shared/methods/classifiers/adapter.ts';
import { randomStream } from '../../shared/numeric/random.ts';
import { PluginError } from '../../shared/plugin-error.ts';
import { importModule, stackInPlugin } from '../../shared/plugins/javascript-module.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { Recorder } from '../../shared/plugins/recorder.ts';
import type { Answer, Matrix, Runner, UsageListener } from './runner.ts';

function unexpected(value: unknown, expected: string): PluginError {
  const found = inspect(value, { depth: 1, maxArrayLength: 3, maxStringLength: 40, breakLength: Infinity });
  return new PluginError(`it returned ${found} where ${expected} were expected`);
}

function listOf(value: unknown, expected: string): unknown[] {
  if (typeof value === 'object' && value !== null && Symbol.iterator in value) return [...(value as Iterable<unknown>)];
  throw unexpected(value, expected);
}

function numbersOf(value: unknown, expected: string): number[] {
  const list = listOf(value, expected);
  const wrong = list.findIndex((item) => typeof item !== 'number');
  if (wrong >= 0) throw unexpected(list[wrong], expected);
  return list as number[];
}

function matrixOf(value: unknown, expected: string): Matrix {
  const rows = listOf(value, expected).map((row) => numbersOf(row, expected));
  const columns = rows[0]?.length ?? 0;
  if (rows.some((row) => row.length !== columns)) throw new PluginError('it returned rows of different lengths');
  return { rows: rows.length, columns, x: Float64Array.from(rows.flat()) };
}

function answerOf(value: unknown): Answer {
  if (typeof value === 'object' && value !== null) {
    if ('scores' in value) return { form: 'scores', values: numbersOf(value.scores, 'scores') };
    if ('X' in value && 'y' in value)
      return { form: 'prototypes', ...matrixOf(value.X, 'rows of numbers'), y: numbersOf(value.y, 'class numbers') };
  }
  const expected = 'row numbers, a mask, { scores } or { X, y }';
  const list = listOf(value, expected);
  const isMask = list.length > 0 && list.every((item) => typeof item === 'boolean');
  if (isMask) return { form: 'mask', values: list.map(Number) };
  const values = numbersOf(list, expected);
  return { form: values.every(Number.isInteger) ? 'rows' : 'floats', values };
}

let uniform = Math.random;
/** Always the same function, since a module such as lodash keeps the one that it finds when it loads. */
const seededRandom = (): number => uniform();

let failCall: ((error: unknown) => void) | undefined;

// An error from a plug-in's timer or stray promise would end the thread, perhaps during another method's work.
if (!isMainThread) process.on('uncaughtException', (error) => (failCall ?? console.error)(error));

/** Runs the user's code with `Math.random` seeded, so that the plain way to draw a number is repeatable too. */
async function seeded<Result>(seed: number, run: () => Result): Promise<Awaited<Result>> {
  const { random } = Math;
  uniform = randomStream({ seed }, 'selection').uniform;
  Math.random = seededRandom;
  try {
    return await new Promise<Awaited<Result>>((resolve, reject) => {
      failCall = reject;
      Promise.resolve(run()).then(resolve, reject);
    });
  } catch (error) {
    throw new PluginError(String(error), stackInPlugin(error));
  } finally {
    Math.random = random;
    failCall = undefined;
  }
}

let recorder: Recorder | undefined;

export async function loadJavaScript({ location, name, roles }: LocalPlugin, onUsage?: UsageListener): Promise<Runner> {
  if (onUsage) recorder ??= new Recorder();
  async function recorded<Result>(seed: number, run: () => Result): Promise<Awaited<Result>> {
    recorder?.start();
    try {
      return await seeded(seed, run);
    } finally {
      if (recorder) onUsage?.(recorder.stop());
    }
  }

  const method = (await recorded(0, () => importModule(location)))[name] as (...given: unknown[]) => unknown;
  return {
    isAlive: () => true,
    select: async (train, seed, params) =>
      answerOf(await recorded(seed, () => method(rowArrays(train), Array.from(train.y), { seed, ...params }))),
    async classify(train, test, seed, params) {
      const call = () => method(rowArrays(train), Array.from(train.y), rowArrays(test), { seed, ...params });
      const answer = await recorded(seed, call);
      if (roles.classifier?.scores) return { scores: matrixOf(answer, 'rows of class scores') };
      return { labels: numbersOf(answer, 'class numbers') };
    },
  };
}
