import { expect, it, onTestFinished } from 'vitest';
import { runStudy } from '../../api/run-study.ts';
import { runCli, scratchFolder } from '../support/cli.ts';
import { writeStudy } from '../support/studies.ts';

it('names an option as the library does, and at the command as a flag', async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const study = writeStudy(folder.path);
  await expect(runStudy(study, { out: study })).rejects.toThrow(/is a file; name another folder with `out`$/);
  expect((await runCli(['run', study, '--out', study])).stderr).toMatch(/name another folder with --out$/m);
});

it.runIf(process.platform === 'linux').for(['run demo', 'select builtin:iris --method enn'])(
  '%s ends at an --out under a folder that cannot be made',
  async (command) => {
    const args = [...command.split(' '), '--out', '/proc/absent/out.csv'];
    const { status, stderr } = await runCli(args, { timeout: 30_000, killSignal: 'SIGKILL' });
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining('cannot')]);
  },
);
