import { isMainThread } from 'node:worker_threads';
import { InputError } from '../../shared/errors.ts';
import type { LabelledPoints } from '../../shared/numeric/points.ts';
import { differingPackages } from '../../shared/plugins/dependencies.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { Interpreters, type Reply } from '../../shared/plugins/python-process.ts';
import type { Runner, UsageListener } from './runner.ts';
import { pythonAlarm } from './time-limit.ts';

type SelectionHeader =
  { form: 'rows' | 'floats' | 'mask' | 'scores' } | { form: 'prototypes'; rows: number; columns: number };

/** In the foreground, as under `replay`, `breakpoint()` needs the terminal. */
const interpreters = new Interpreters(isMainThread ? 'inherit' : 'ignore');

export async function loadPython(plugin: LocalPlugin, onUsage?: UsageListener): Promise<Runner> {
  const { location, isFile, name } = plugin;
  // Only plug-ins with the same files share an interpreter, so that none uses unseen what another has loaded.
  const python = interpreters.processFor(JSON.stringify([plugin.python, plugin.files]), plugin.python);
  const { packages, usage } = await python.inspect(plugin, name);
  const changed = differingPackages(plugin.packages, packages);
  if (changed) throw new InputError(`${changed.ours} became ${changed.theirs} after protosift started; start it again`);
  onUsage?.(usage);

  function call<Header>(request: object, train: LabelledPoints, ...test: Float64Array[]): Promise<Reply<Header>> {
    const { rows, columns, x, y } = train;
    const header = { ...request, location, isFile, name, rows, columns };
    return python.request(header, [x, ...test, y], { alarm: pythonAlarm(), onUsage });
  }

  return {
    isAlive: () => python.isAlive,
    async select(train, seed, params) {
      const { header, values } = await call<SelectionHeader>({ action: 'select', seed, params }, train);
      if (header.form !== 'prototypes') return { ...header, values };
      const labelsAt = header.rows * header.columns;
      return { ...header, x: values.slice(0, labelsAt), y: values.subarray(labelsAt) };
    },
    async classify(train, test, seed, params, scores) {
      const request = { action: 'classify', seed, params, scores };
      const { header, values } = await call<{ labels?: number; shape?: [number, number] }>(request, train, test.x);
      const { labels, shape } = header;
      return {
        labels: labels === undefined ? undefined : values.subarray(0, labels),
        scores: shape && { rows: shape[0], columns: shape[1], x: values.subarray(labels) },
      };
    },
  };
}
