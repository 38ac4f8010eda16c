import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../../shared/package-files.ts';

/**
 * Starts the built command. `stdout` and `stderr` grow while it runs, and `finished` gives them with the status.
 * `options.through` is a command that runs it, such as `nice`.
 */
export function startCli(args, options = {}) {
  const env = { ...process.env, PROTOSIFT_NATS: undefined, PROTOSIFT_REDIS: undefined, ...options.env };
  const [program, ...rest] = [...(options.through ?? []), process.execPath, packageFile('dist/cli.js'), ...args];
  const child = spawn(program, rest, { ...options, env });
  const running = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      running[stream] += text;
    });
  }
  running.finished = new Promise((resolve) =>
    child.on('close', (status, signal) => resolve({ status, signal, stdout: running.stdout, stderr: running.stderr })),
  );
  return running;
}

export function runCli(args, options) {
  return startCli(args, options).finished;
}

/** An empty folder, and a function that removes it. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'protosift-'));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}
