import { statSync } from 'node:fs';
import { hashFile, type LocalPlugin } from '../../shared/plugins/plugin.ts';
import { PluginError } from '../../shared/plugins/plugin-error.ts';

/** For each file and expected hash, how the file looked when it last had that hash. It saves reading it at every call. */
const stamps = new Map<string, string>();
/** An edit is final even if it is undone, since the edited code may be in memory by then. */
const edited = new Set<string>();

export function checkUnedited({ files }: LocalPlugin): void {
  let culprit: string | undefined;
  for (const { path, hash } of files) {
    const key = `${hash} ${path}`;
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    const stamp = stats && `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
    if (stamp && (stamps.get(key) === stamp || hashFile(path) === hash)) stamps.set(key, stamp);
    else edited.add(key);
    if (edited.has(key)) culprit ??= path;
  }
  if (culprit) throw new PluginError(`${culprit} was changed after protosift started; start it again`);
}
