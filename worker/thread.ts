import type { Table } from '../shared/data/table.ts';
import { unpackTable } from '../shared/data/table-bytes.ts';
import { messageOf } from '../shared/errors.ts';
import { PluginError } from '../shared/plugin-error.ts';
import { packagesOf } from '../shared/plugins/dependencies.ts';
import type { LocalPlugin } from '../shared/plugins/plugin.ts';
import { WorkerFault } from '../shared/plugins/worker-fault.ts';
import { recordText } from '../shared/store/store.ts';
import { RunLayout } from '../shared/study/layout.ts';
import { methodsIn } from '../shared/study/manifest.ts';
import { Evaluator } from './evaluation/evaluator.ts';
import { methodsWith } from './evaluation/methods.ts';
import { setTimeLimit } from './plugins/time-limit.ts';
import { failureRecord, type Job, type JobReply } from './pool/job.ts';

export { runSearchJob } from '../shared/numeric/neighbours/search-jobs.ts';
export { runMember } from './evaluation/member-job.ts';
export { selectPart } from './evaluation/part-job.ts';

/** A call takes steps until this much time has passed, so that tiny ones share a round trip and a long one stands out. */
const SLICE_MS = 25;

// A thread keeps one run, one table and one address, which bounds its memory by the task in hand.
let layout: RunLayout | undefined;
let localPlugins: readonly LocalPlugin[] = [];
let loaded: { hash: string; table: Table } | undefined;
let current: { key: string; evaluator: Evaluator } | undefined;

function pluginsOf(specs: ReturnType<RunLayout['methodsOf']>): LocalPlugin[] {
  return localPlugins.filter((local) => specs.flatMap(methodsIn).some(({ version }) => version === local.version));
}

export default async function runJob({
  run,
  manifest,
  plugins,
  table,
  address,
  steps,
  stored,
  cells,
  timeoutSeconds,
}: Job): Promise<JobReply> {
  if (manifest) layout = new RunLayout(manifest);
  if (plugins) localPlugins = plugins;
  if (layout?.manifest.id !== run) return { lacks: 'manifest' };
  const { hash } = layout.manifest.datasets[address.dataset];
  if (table) loaded = { hash, table: unpackTable(table) };
  if (loaded?.hash !== hash) return { lacks: 'table' };
  const key = JSON.stringify([run, address]);
  if (current?.key !== key)
    current = { key, evaluator: new Evaluator(layout.manifest, loaded.table, address, methodsWith(localPlugins)) };

  if (stored) current.evaluator.recall(stored);
  setTimeLimit(localPlugins.length > 0 ? timeoutSeconds : undefined);
  const start = performance.now();
  const records: string[] = [];
  for (const step of steps) {
    try {
      if (cells) {
        records.push(JSON.stringify(await current.evaluator.predict(layout.steps[step], cells[step])));
        break;
      }
      const record = await current.evaluator.evaluate(layout.steps[step]);
      const packages = packagesOf(pluginsOf(layout.methodsOf(layout.steps[step])));
      records.push(recordText(packages ? { ...record, packages } : record));
    } catch (error) {
      // Shared work may have been left half done.
      current = undefined;
      if (error instanceof WorkerFault) return { fault: error.message, plugin: error.plugin };
      const stack = error instanceof Error ? error.stack : undefined;
      const cause = error instanceof PluginError ? error.kind : 'error';
      records.push(recordText(failureRecord(cause, messageOf(error), performance.now() - start, stack)));
      break;
    }
    if (performance.now() - start > SLICE_MS) break;
  }
  setTimeLimit();
  return { records };
}
