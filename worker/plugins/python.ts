import { isDeepStrictEqual } from 'node:util';
import type { Params } from '../../shared/methods/parameters.ts';
import type { LabelledPoints } from '../../shared/numeric/points.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { PluginError } from '../../shared/plugins/plugin-error.ts';
import { Interpreters, type Reply } from '../../shared/plugins/python-process.ts';
import type { Runner } from './runner.ts';
import { pythonAlarm } from './time-limit.ts';

type SelectionHeader = { form: 'rows' | 'mask' } | { form: 'prototypes'; rows: number; columns: number };

const interpreters = new Interpreters();

export async function loadPython(plugin: LocalPlugin): Promise<Runner> {
  const { location, isFile, name } = plugin;
  const python = interpreters.processFor(plugin);
  // A process that starts after a package was upgraded would compute under the old version's key.
  if (!isDeepStrictEqual((await interpreters.inspect(plugin, name)).environment, plugin.environment))
    throw new PluginError('its Python or a package was changed after protosift started; start it again');

  function call<Header>(
    action: 'select' | 'classify',
    { rows, columns, x, y }: LabelledPoints,
    testValues: Float64Array[],
    seed: number,
    params: Params,
  ): Promise<Reply<Header>> {
    const request = { action, location, isFile, name, rows, columns, seed, params, alarm: pythonAlarm() };
    return python.request(request, [x, ...testValues, y]);
  }

  return {
    isAlive: () => python.isAlive,
    async select(train, seed, params) {
      const { header, values } = await call<SelectionHeader>('select', train, [], seed, params);
      if (header.form !== 'prototypes') return { ...header, values };
      const labelsAt = header.rows * header.columns;
      return { ...header, x: values.slice(0, labelsAt), y: values.subarray(labelsAt) };
    },
    classify: async (train, test, seed, params) => (await call('classify', train, [test.x], seed, params)).values,
  };
}
