import { describe, expect, it } from 'vitest';
import { pause } from '../../../shared/waiting.ts';
import { startCli } from '../../support/cli.ts';
import { pluginFolder } from '../../support/plugins.ts';
import { pythonWith } from '../../support/python.ts';
import { until } from '../../support/until.ts';

const { path, write, writeStudy, run } = pluginFolder();
const python = pythonWith('numpy');
const start = (...args) => startCli([...args, '--python', python], { cwd: path });

describe.skipIf(!python).concurrent('a Python plug-in', () => {
  it.skipIf(process.platform === 'win32')('is not charged for time in which its worker was frozen', async () => {
    write(
      'waits.py',
      `import os, time
def select(X, y):
    print(f"group {os.getpgrp()}.")
    while not os.path.exists("go"): time.sleep(0.01)
    return range(len(y))`,
    );
    const running = start('run', writeStudy('frozen', ['{python: waits.py}']), '--threads', '1', '--timeout', '3');
    const [, group] = await until('it is called', () => /group (\d+)\./.exec(running.stderr));
    const signalAll = (signal) => [running.child.pid, -group].map((pid) => process.kill(pid, signal));
    signalAll('SIGSTOP');
    write('go', '');
    await pause(3_100);
    signalAll('SIGCONT');
    const { status, stderr } = await running.finished;
    expect(status, stderr).toBe(0);
  });

  it.runIf(process.platform === 'linux')('ends with select, even inside compiled code', async () => {
    // This loop holds the interpreter's lock, and heeds no signal.
    write(
      'compiled.py',
      'import itertools\ndef select(X, y):\n    print("called")\n    sum(itertools.repeat(0, 10**10))',
    );
    const running = start('select', 'builtin:iris', '--method', 'compiled.py');
    await until('it is called', () => running.stderr.includes('called'));
    running.child.kill('SIGTERM');
    // Python holds the other end of standard error, which closes only when it has gone.
    await until('Python has gone', () => running.child.stderr.closed, 10_000);
    expect((await running.finished).signal).toBe('SIGTERM');
  });

  it('can be given a breakpoint after it has failed, at which replay stops', async () => {
    const source = (line) => `def select(X, y):\n    ${line}\n    return [len(y)]`;
    write('faulty.py', source('pass'));
    expect((await run(writeStudy('faulty', ['{python: faulty.py}']), '--python', python)).status).toBe(1);
    write('faulty.py', source('breakpoint()'));
    const replaying = start('replay', 'faulty.yaml.out');
    replaying.child.stdin.end('p "shape", X.shape\ncontinue\n');
    const { stderr } = await replaying.finished;
    expect(stderr).toMatch(/\(Pdb\) \('shape', \(75, 4\)\)[\s\S]*it returned 75 as a row number/);
  });
});
