import type { Command } from 'commander';
import type { VerifyOptions } from '../../api/reproduce/verify.ts';
import { counted } from '../../shared/wording.ts';
import { dataDirOption, pythonOption, threadsOption } from '../options.ts';

async function verify(run: string, options: VerifyOptions): Promise<void> {
  const [{ createLog }, { createProgress }, { verifyRun }] = await Promise.all([
    import('../logger.ts'),
    import('../progress.ts'),
    import('../../api/reproduce/verify.ts'),
  ]);
  const { update, stop } = createProgress('verify');
  const { checked, differences } = await verifyRun(run, { ...options, onProgress: update }, createLog()).finally(stop);
  for (const difference of differences) console.log(difference);
  const outcome = differences.length === 0 ? 'all are as stored' : `${differences.length} not as stored`;
  console.log(
    `Computed ${counted(checked, 'result')} again${options.all ? '' : ', one fold of each dataset'}: ${outcome}.`,
  );
  if (differences.length > 0) process.exitCode = 1;
}

export function addVerifyCommand(program: Command): void {
  program
    .command('verify')
    .description("compute a run's results again, with the study and the plug-ins in its folder, and compare")
    .argument('<run>', "the run's output folder")
    .option('--all', 'every fold, and not a random one of each dataset')
    .addOption(dataDirOption())
    .addOption(pythonOption())
    .addOption(threadsOption())
    .action(verify);
}
