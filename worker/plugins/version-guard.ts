import { existsSync, realpathSync, statSync } from 'node:fs';
import { hashFile, inputFiles } from '../../shared/plugins/dependencies.ts';
import { type LocalPlugin, titleOf, type Usage } from '../../shared/plugins/plugin.ts';
import { npmManifestOf } from '../../shared/plugins/recorder.ts';
import { WorkerFault } from '../../shared/plugins/worker-fault.ts';

/** Keeps a result from being stored under a version that does not describe what computed it. */
export class VersionGuard {
  readonly #plugin: LocalPlugin;
  /** How each file looked when it last had the right hash. It saves reading it at every call. */
  readonly #stamps = new Map<string, string>();
  #covered?: Set<string>;
  /** Final even if an edit is undone, since the edited code may be in memory by then. */
  #fault?: WorkerFault;

  constructor(plugin: LocalPlugin) {
    this.#plugin = plugin;
  }

  fail(cause: string): never {
    this.#fault ??= new WorkerFault(`plug-in ${titleOf(this.#plugin)}: ${cause}`, this.#plugin.version);
    throw this.#fault;
  }

  checkUnchanged(): void {
    if (this.#fault) throw this.#fault;
    const { files, installation } = this.#plugin;
    const edited = files.find(({ path, hash }) => !this.#hasHash(path, hash));
    const changed = edited?.path ?? installation.find((path) => !existsSync(path));
    if (changed) this.fail(`${changed} was changed after protosift started; start it again`);
  }

  checkCovered(usage: Usage): void {
    const { files, packages } = this.#plugin;
    const stranger = usage.packages.find((name) => !Object.hasOwn(packages, name));
    if (stranger) this.fail(`it loaded ${stranger}, which its hash does not cover; import that at the top of its file`);

    this.#covered ??= new Set(files.map(({ path }) => realpathSync(path)));
    const covered = this.#covered;
    const unknown = inputFiles(usage, this.#plugin).filter(
      (path) => !covered.has(path) && !covered.has(npmManifestOf(path) ?? path),
    );
    if (unknown.length === 0) return;
    const own = unknown.filter((path) => !npmManifestOf(path));
    this.fail(
      own.length > 0
        ? `it read ${own.join(', ')}, which its hash does not cover; list that under "files" in the study, or load it at the top of its file`
        : `it loaded ${unknown[0]}, which its hash does not cover; import that package at the top of its file`,
    );
  }

  #hasHash(path: string, hash: string): boolean {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    const stamp = stats && `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
    if (!stamp || (this.#stamps.get(path) !== stamp && hashFile(path) !== hash)) return false;
    this.#stamps.set(path, stamp);
    return true;
  }
}
