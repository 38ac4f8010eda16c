import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from 'node:child_process';
import { codeOf } from '../../shared/errors.ts';

const KEPT_CHARACTERS = 4_000;
const SHOWN_LINES = 8;
/** What a shell gives for a command that it cannot find. */
export const NOT_FOUND = 127;

/** Runs a command when this process has ended, even by kill -9, unless the returned function is called first. */
export function afterExit(command: readonly string[], env = process.env): () => void {
  // `read` fails when the pipe closes, which the system sees to.
  const guard = spawn('/bin/sh', ['-c', 'read -r line || "$@"', 'protosift-guard', ...command], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    env,
  });
  guard.stdin.on('error', () => {});
  guard.unref();
  return () => void guard.stdin.end('\n');
}

export interface Program {
  child: ChildProcessWithoutNullStreams;
  /** The end of what it has written to standard error. */
  errors: string;
  /** Null where a signal ended it. */
  status: Promise<number | null>;
}

/** A program that cannot outlive this process. Ctrl-C does not reach it, so that this process decides when it ends. */
export function startProgram([command, ...args]: readonly string[], options: SpawnOptionsWithoutStdio = {}): Program {
  const child = spawn(command, args, { ...options, detached: true });
  if (child.pid !== undefined) child.once('exit', afterExit(['kill', '-s', 'KILL', '--', `-${child.pid}`]));
  // A broken pipe shows as an exit.
  child.stdin.on('error', () => {});
  const status = new Promise<number | null>((resolve) => {
    child.on('close', resolve).on('error', (error) => {
      program.errors += error.message;
      resolve(codeOf(error) === 'ENOENT' ? NOT_FOUND : null);
    });
  });
  const program = { child, errors: '', status };
  child.stderr.setEncoding('utf8').on('data', (text) => {
    program.errors = (program.errors + text).slice(-KEPT_CHARACTERS);
  });
  return program;
}

/** With the processes that it started, such as a proxy, which would keep its pipes open. */
export async function killProgram({ child, status }: Program): Promise<void> {
  if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
    process.kill(-child.pid, 'SIGKILL');
  }
  await status;
}

export function lastLines(text: string): string {
  return text
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(-SHOWN_LINES)
    .join('\n  ');
}
