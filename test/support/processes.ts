import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { isAlive } from './rig.ts';

/** The live processes whose command, environment or working folder names one of these paths. */
export function processesIn(...paths) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && isAlive(Number(name)))
    .flatMap((pid) => {
      try {
        const [command, env] = ['cmdline', 'environ'].map((name) => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
        const text = command + env + readlinkSync(`/proc/${pid}/cwd`);
        const found = { pid: Number(pid), command: command.replaceAll('\0', ' '), text };
        return paths.some((path) => text.includes(path)) ? [found] : [];
      } catch {
        return [];
      }
    });
}

/** The addresses and ports on which these processes take TCP connections. */
export function listenersOf(processes) {
  const lines = execFileSync('ss', ['--listening', '--tcp', '--numeric', '--processes', '--no-header'], {
    encoding: 'utf8',
  });
  return lines
    .split('\n')
    .filter((line) => processes.some(({ pid }) => line.includes(`pid=${pid},`)))
    .map((line) => line.split(/\s+/)[3]);
}
