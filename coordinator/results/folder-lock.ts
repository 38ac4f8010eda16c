import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { codeOf, InputError } from '../../shared/errors.ts';
import { makeFolder } from '../../shared/write-atomically.ts';

const TOUCH_MS = 5_000;
/** A process on another host, on a shared disk, can be judged only by when it last touched its file. */
const STALE_MS = 30_000;

const heldHere = new Set<string>();

export interface FolderLock {
  /** Whether the last process to hold the folder died without letting go. */
  followsCrash: boolean;
  release(): void;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function isLive(folder: string, name: string): boolean {
  const [pid, host] = name.split('@');
  const path = resolve(folder, name);
  if (host !== encodeURIComponent(hostname())) {
    return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;
  }
  // A restarted container gives its process the same id again.
  return Number(pid) === process.pid ? heldHere.has(path) : isRunning(Number(pid));
}

function lockNames(folder: string): string[] {
  return readdirSync(folder).filter((name) => /^\d+@/.test(name));
}

/** `PID@HOST` of a live process that holds the lock. */
export function lockHolder(folder: string): string | undefined {
  return statSync(folder, { throwIfNoEntry: false }) && lockNames(folder).find((name) => isLive(folder, name));
}

/** Each process writes a file of its own and then looks for others, so two can never both go on. */
export function lockFolder(folder: string, shownAs: string): FolderLock {
  const inUse = (name: string): InputError =>
    new InputError(
      `${shownAs} is in use by process ${name.replace('@', ' on ')}. Wait for it or give another \`out\`; ` +
        `if that is no protosift, delete ${join(folder, name)}.`,
    );
  const ownName = `${process.pid}@${encodeURIComponent(hostname())}`;
  const own = resolve(folder, ownName);
  if (heldHere.has(own)) throw inUse(ownName);
  makeFolder(folder);
  const followsCrash = lockNames(folder).length > 0;
  writeFileSync(own, '');

  const others = lockNames(folder).filter((name) => name !== ownName);
  const holder = others.find((name) => isLive(folder, name));
  if (holder) {
    rmSync(own);
    throw inUse(holder);
  }
  for (const name of others) rmSync(join(folder, name), { force: true });
  heldHere.add(own);
  const touch = setInterval(() => {
    if (statSync(own, { throwIfNoEntry: false })) utimesSync(own, new Date(), new Date());
  }, TOUCH_MS).unref();
  return {
    followsCrash,
    release() {
      clearInterval(touch);
      heldHere.delete(own);
      rmSync(own, { force: true });
    },
  };
}
