import { type Command, Option } from 'commander';
import type { SweepOptions } from '../../api/sweep/settings.ts';
import { addWorkerSourceOptions, listenOption } from '../fleet-options.ts';
import {
  collect,
  DASHBOARD_PORT,
  dataDirOption,
  portNumber,
  pythonOption,
  seconds,
  threadsOption,
  timeoutOption,
  wholeNumber,
} from '../options.ts';
import { addServerOptions } from '../server-options.ts';

interface RunOptions extends SweepOptions {
  dryRun?: boolean;
  quiet?: boolean;
}

async function run(study: string, options: RunOptions): Promise<void> {
  const [{ createLog }, { prepareSweep }, { sweepAtTerminal }] = await Promise.all([
    import('../logger.ts'),
    import('../../api/sweep/sweep.ts'),
    import('../at-terminal.ts'),
  ]);
  const log = createLog(options);
  const prepared = await prepareSweep(study, options, log);
  if (!options.dryRun) return sweepAtTerminal(prepared, options, log);
  const { dryRun } = await import('../../api/sweep/dry-run.ts');
  process.stdout.write(await dryRun(prepared, options, log));
}

/** Commander would take a study that follows --dashboard for its port. */
function withPortsOnly(args: string[]): string[] {
  return args.map((arg, index) => (arg === '--dashboard' && !/^\d+$/.test(args[index + 1]) ? '--dashboard=' : arg));
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run or resume a study, here or on a cluster, and write its tables and report')
    .argument('<study>', 'a YAML or JSON study file, or a built-in study: demo, comparison, meta-learning, meta-set')
    .option('--out <dir>', "the output folder (default: runs/ and the study's name)")
    .addOption(threadsOption())
    .addOption(dataDirOption())
    .addOption(pythonOption())
    .option('--max-rows <n>', 'leave out datasets with more rows', wholeNumber(1))
    .option('--measure-time', 'also time each selector alone and uncached')
    .option('--dry-run', 'print counts, what is stored and a time estimate; store nothing')
    .option('--retry', 'compute failed results again')
    .option(
      '--recompute <labels>',
      "compute these methods' results again (separated by commas; * stands for any text)",
      collect,
    )
    .addOption(timeoutOption())
    .addOption(
      new Option(
        '--dashboard [port]',
        `serve the live dashboard on this machine (default: ${DASHBOARD_PORT}, or a free port)`,
      )
        .argParser((text): number | true => text === '' || portNumber(text))
        .conflicts('detach'),
    )
    .option('--quiet', 'log warnings only');
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(withPortsOnly(args));
  addWorkerSourceOptions(command.optionsGroup('On a cluster of its own:')).addOption(listenOption());
  addServerOptions(command.optionsGroup('On a cluster that is up:'))
    .option('--detach', "start the run, print its id and return; 'protosift serve' tends it")
    .option('--ack-wait <seconds>', "how long until a silent worker's task goes to another (default: 30)", seconds)
    .option('--local', 'compute here, even where a cluster is up or the environment names one')
    .action(run);
}
