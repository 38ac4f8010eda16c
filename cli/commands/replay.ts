import type { Command } from 'commander';
import type { ReplayOptions } from '../../api/steering/replay.ts';
import { dataDirOption, pluginOption, pythonOption } from '../options.ts';
import { addServerOptions } from '../server-options.ts';

export function addReplayCommand(program: Command): void {
  const command = program
    .command('replay')
    .description('compute one failed result again in the foreground, where a debugger reaches it')
    .argument('<run>', 'an output folder, or the id or name of a run on the cluster')
    .argument('[failure]', "its id in 'protosift status', or N for the Nth failed result", '1')
    .addOption(dataDirOption())
    .addOption(pluginOption())
    .addOption(pythonOption());
  addServerOptions(command).action(async (run: string, failure: string, options: ReplayOptions) => {
    const [{ createLog }, { replay }] = await Promise.all([
      import('../logger.ts'),
      import('../../api/steering/replay.ts'),
    ]);
    console.log(JSON.stringify(await replay(run, failure, options, createLog())));
    console.error('It succeeded this time. Nothing was stored: "protosift retry" does that.');
  });
}
