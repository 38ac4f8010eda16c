import type { Command } from 'commander';
import type { ServerOptions } from '../../api/options/server-options.ts';
import { withFlagNames } from '../flag-names.ts';
import { addServerOptions } from '../server-options.ts';

async function show(run: string | undefined, options: ServerOptions & { json?: boolean }): Promise<void> {
  const [{ createLog }, { statusReport }, { describeStatus }] = await Promise.all([
    import('../logger.ts'),
    import('../../api/steering/status.ts'),
    import('../status-text.ts'),
  ]);
  const report = await statusReport(run, options, createLog());
  console.log(withFlagNames(options.json ? JSON.stringify(report, null, 2) : describeStatus(report)));
}

export function addStatusCommand(program: Command): void {
  const command = program
    .command('status')
    .description("show a run's progress and failures, or all of a cluster's runs and workers")
    .argument('[run]', 'an output folder, or the id or name of a run on the cluster')
    .option('--json', 'print JSON');
  addServerOptions(command).action(show);
}
