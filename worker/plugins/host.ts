import { statSync } from 'node:fs';
import type { Classifier } from '../../shared/methods/classifiers/classifier.ts';
import type { Selector } from '../../shared/methods/selectors/selector.ts';
import { hashFile, type LocalPlugin, titleOf } from '../../shared/plugins/plugin.ts';
import { PluginError } from '../../shared/plugins/processes.ts';
import { checkedPredictions, checkedSelection } from './answers.ts';
import { loadJavaScript } from './javascript.ts';
import { loadPython } from './python.ts';
import type { Runner } from './runner.ts';

/** A plug-in in this thread, as a selector and as a classifier like any other. */
class PluginHost {
  readonly selector: Selector;
  readonly classifier: Classifier;
  readonly #plugin: LocalPlugin;
  readonly #stamps = new Map<string, string>();
  #edited?: string;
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
            predictions.push(checkedPredictions(await runner.classify(train, test, seed, cell), train, test));
          return predictions;
        }),
    };
  }

  /** Files are checked on both sides of a call, since a plug-in may read or import one at any time. */
  async #use<Result>(call: (runner: Runner) => Promise<Result>): Promise<Result> {
    const plugin = this.#plugin;
    try {
      this.#checkFiles();
      try {
        this.#runner ??= plugin.language === 'python' ? loadPython(plugin) : await loadJavaScript(plugin);
        return await call(this.#runner);
      } finally {
        this.#checkFiles();
      }
    } catch (error) {
      if (!(error instanceof PluginError)) throw error;
      const prefix = `plug-in ${titleOf(plugin)}: `;
      throw new PluginError(prefix + error.message, prefix + error.stack);
    }
  }

  /** An edit is final even if it is undone, since the edited code may be in memory by then. */
  #checkFiles(): void {
    this.#edited ??= this.#plugin.files.find(({ path, hash }) => {
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      if (!stats) return true;
      const stamp = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
      if (this.#stamps.get(path) === stamp) return false;
      this.#stamps.set(path, stamp);
      return hashFile(path) !== hash;
    })?.path;
    if (this.#edited) throw new PluginError(`${this.#edited} was changed after protosift started; start it again`);
  }
}

const hosts = new Map<string, PluginHost>();

export function hostOf(plugin: LocalPlugin): PluginHost {
  const host = hosts.get(plugin.version) ?? new PluginHost(plugin);
  hosts.set(plugin.version, host);
  return host;
}
