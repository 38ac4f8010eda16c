import { isMainThread } from 'node:worker_threads';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { Classifier } from '../../shared/methods/classifiers/classifier.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import { PluginError } from '../../shared/plugin-error.ts';
import { isNamedRanking, type LocalPlugin, titleOf, type Usage } from '../../shared/plugins/plugin.ts';
import { checkedPrediction, checkedSelection } from './answers.ts';
import { loadJavaScript } from './javascript.ts';
import { loadPython } from './python.ts';
import type { Runner } from './runner.ts';
import { VersionGuard } from './version-guard.ts';

/** A plug-in in this thread, as a selector and as a classifier like any other. */
class PluginHost {
  readonly selector: Selector;
  readonly classifier: Classifier;
  readonly #plugin: LocalPlugin;
  readonly #guard: VersionGuard;
  #runner?: Runner;

  constructor(plugin: LocalPlugin) {
    this.#plugin = plugin;
    this.#guard = new VersionGuard(plugin);
    const method = { name: titleOf(plugin), version: 0, about: plugin.location, parameters: {}, cost: () => 0 };
    this.selector = {
      ...method,
      family: 'plug-in',
      select: (train, params, { random }) =>
        this.#use(async (runner) =>
          checkedSelection(await runner.select(train, random.seed(), params), train, isNamedRanking(plugin)),
        ),
    };
    const kind = plugin.roles.classifier?.scores;
    this.classifier = {
      ...method,
      scores: kind,
      predict: (train, test, grid, random, scores) =>
        this.#use(async (runner) => {
          const seed = random.seed();
          const predictions = [];
          for (const [index, cell] of grid.entries()) {
            const prediction = await runner.classify(train, test, seed, cell, scores && kind);
            predictions.push(checkedPrediction(prediction, train, test.rows, kind));
            scores?.[index].set(prediction.scores?.x ?? []);
          }
          return predictions;
        }),
    };
  }

  /** Apart from any call, so that no import counts as a selector's measured time. */
  load(): Promise<this> {
    return this.#use(async () => this);
  }

  /** It was loaded once before any work, so a failure to load it now is this machine's. */
  async #liveRunner(tries = 2): Promise<Runner> {
    if (this.#runner?.isAlive()) return this.#runner;
    // What runs in the main thread stores nothing, and so may read what it likes.
    const onUsage = isMainThread ? undefined : (usage: Usage) => this.#guard.checkCovered(usage);
    try {
      this.#runner = await (this.#plugin.language === 'python' ? loadPython : loadJavaScript)(this.#plugin, onUsage);
      return this.#runner;
    } catch (error) {
      this.#guard.checkUnchanged();
      // An interpreter may have been killed from outside.
      if (error instanceof InputError && tries > 1) return this.#liveRunner(tries - 1);
      return this.#guard.fail(error instanceof PluginError ? `it cannot be loaded: ${error.stack}` : messageOf(error));
    }
  }

  /** Files are checked on both sides of a call, since a plug-in may read or import one at any time. */
  async #use<Result>(call: (runner: Runner) => Promise<Result>): Promise<Result> {
    this.#guard.checkUnchanged();
    try {
      return await call(await this.#liveRunner());
    } catch (error) {
      if (!(error instanceof PluginError)) throw error;
      const { message, stack = '', kind } = error;
      const named = `plug-in ${titleOf(this.#plugin)}: ${message}`;
      throw new PluginError(named, stack.startsWith(message) ? named + stack.slice(message.length) : stack, kind);
    } finally {
      this.#guard.checkUnchanged();
    }
  }
}

const hosts = new Map<string, PluginHost>();

export function hostOf(plugin: LocalPlugin): PluginHost {
  const host = hosts.get(plugin.version) ?? new PluginHost(plugin);
  hosts.set(plugin.version, host);
  return host;
}
