import type { Classifier } from '../../shared/methods/classifiers/classifier.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import { type LocalPlugin, titleOf } from '../../shared/plugins/plugin.ts';
import { PluginError } from '../../shared/plugins/plugin-error.ts';
import { checkedLabels, checkedSelection } from './answers.ts';
import { checkUnedited } from './edits.ts';
import { loadJavaScript } from './javascript.ts';
import { loadPython } from './python.ts';
import type { Runner } from './runner.ts';

/** A plug-in in this thread, as a selector and as a classifier like any other. */
class PluginHost {
  readonly selector: Selector;
  readonly classifier: Classifier;
  readonly #plugin: LocalPlugin;
  #runner?: Runner;

  constructor(plugin: LocalPlugin) {
    this.#plugin = plugin;
    const method = { name: titleOf(plugin), version: 0, about: plugin.location, parameters: {}, cost: () => 0 };
    this.selector = {
      ...method,
      family: 'plug-in',
      select: (train, params, { random }) =>
        this.#use(async (runner) => checkedSelection(await runner.select(train, random.seed(), params), train)),
    };
    this.classifier = {
      ...method,
      predict: (train, test, grid, random) =>
        this.#use(async (runner) => {
          const seed = random.seed();
          const predictions = [];
          for (const cell of grid)
            predictions.push(checkedLabels(await runner.classify(train, test, seed, cell), test.rows, train));
          return predictions;
        }),
    };
  }

  /** Apart from any call, so that no import counts as a selector's measured time. */
  load(): Promise<this> {
    return this.#use(async () => this);
  }

  /** Files are checked on both sides of a call, since a plug-in may read or import one at any time. */
  async #use<Result>(call: (runner: Runner) => Promise<Result>): Promise<Result> {
    const plugin = this.#plugin;
    try {
      checkUnedited(plugin);
      try {
        if (!this.#runner?.isAlive())
          this.#runner = await (plugin.language === 'python' ? loadPython : loadJavaScript)(plugin);
        return await call(this.#runner);
      } finally {
        checkUnedited(plugin);
      }
    } catch (error) {
      if (!(error instanceof PluginError)) throw error;
      const { message, stack = '', kind } = error;
      const named = `plug-in ${titleOf(plugin)}: ${message}`;
      throw new PluginError(named, stack.startsWith(message) ? named + stack.slice(message.length) : stack, kind);
    }
  }
}

const hosts = new Map<string, PluginHost>();

export function hostOf(plugin: LocalPlugin): PluginHost {
  const host = hosts.get(plugin.version) ?? new PluginHost(plugin);
  hosts.set(plugin.version, host);
  return host;
}
