import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, truncateSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { messageOf, OperationError } from '../errors.ts';
import type { Log } from '../log.ts';
import { checkFormat, FORMAT } from '../study/format.ts';
import type { ResultKey } from '../study/keys.ts';
import { type ResultStore, type StoredResult, supersedes } from './store.ts';

const HEADER = `protosift-journal ${FORMAT}\n`;
const NEWLINE = 10;
const CHECKSUM_BYTES = 8;
const READ_BYTES = 1 << 22;
const SYNC_MS = 1_000;

interface Extent {
  start: number;
  length: number;
}

function checksum(body: Uint8Array | string): string {
  return crc32(body).toString(16).padStart(CHECKSUM_BYTES, '0');
}

/** The file's complete lines from `start` on, without their ends. */
function* linesOf(file: number, start: number): Generator<{ start: number; line: Buffer }> {
  let pending = Buffer.alloc(0);
  for (;;) {
    const chunk = Buffer.allocUnsafe(READ_BYTES);
    const length = readSync(file, chunk, 0, READ_BYTES, start + pending.length);
    if (length === 0) return;
    pending = Buffer.concat([pending, chunk.subarray(0, length)]);
    for (let end = pending.indexOf(NEWLINE); end >= 0; end = pending.indexOf(NEWLINE)) {
      yield { start, line: pending.subarray(0, end) };
      start += end + 1;
      pending = pending.subarray(end + 1);
    }
  }
}

/**
 * Results in a file that only grows. After the header, a line is `checksum group field record field record ...`,
 * with tabs between; an empty record removes its field. Memory holds only where each group's lines are.
 */
export class Journal implements ResultStore {
  readonly #path: string;
  readonly #file: number;
  readonly #extents = new Map<string, Extent[]>();
  #size = HEADER.length;
  #syncedAt = Date.now();
  #isSynced = true;

  /** A reader changes nothing, and may open the journal while a run appends to it. */
  constructor(path: string, mode: 'read' | 'append', log: Log) {
    this.#path = path;
    this.#file = openSync(path, mode === 'read' ? 'r' : 'a+');
    try {
      this.#load(mode, log);
    } catch (error) {
      closeSync(this.#file);
      throw error;
    }
  }

  async read(groups: readonly string[]): Promise<Map<string, string>[]> {
    return groups.map((group) => {
      const records = new Map<string, string>();
      for (const extent of this.#extents.get(group) ?? []) {
        const cells = this.#text(extent).split('\t');
        for (let cell = 2; cell < cells.length; cell += 2) {
          const [field, text] = [cells[cell], cells[cell + 1]];
          if (text === '') records.delete(field);
          else if (supersedes(text, records.get(field))) records.set(field, text);
        }
      }
      return records;
    });
  }

  async write(results: readonly StoredResult[]): Promise<void> {
    const bodies = new Map<string, string>();
    for (const { group, field, text } of results)
      bodies.set(group, `${bodies.get(group) ?? `\t${group}`}\t${field}\t${text}`);
    for (const [group, body] of bodies) {
      const line = Buffer.from(`${checksum(body)}${body}\n`);
      this.#append(line, this.#size);
      this.#index(group, { start: this.#size, length: line.length - 1 });
      this.#size += line.length;
    }
  }

  remove(keys: readonly ResultKey[]): Promise<void> {
    return this.write(keys.map((key) => ({ ...key, text: '' })));
  }

  close(): void {
    try {
      if (!this.#isSynced) fdatasyncSync(this.#file);
    } finally {
      closeSync(this.#file);
    }
  }

  #load(mode: 'read' | 'append', log: Log): void {
    const fileSize = fstatSync(this.#file).size;
    const beginning = this.#text({ start: 0, length: Math.min(fileSize, 2 * HEADER.length) });
    if (beginning.length < HEADER.length && HEADER.startsWith(beginning)) {
      if (mode === 'read') return;
      this.#truncate(0);
      this.#append(Buffer.from(HEADER), 0);
      return;
    }
    checkFormat(Number(/^protosift-journal (\d+)\n/.exec(beginning)?.[1]), this.#path);

    let damaged = 0;
    for (const { start, line } of linesOf(this.#file, HEADER.length)) {
      this.#size = start + line.length + 1;
      const body = line.subarray(CHECKSUM_BYTES);
      if (line.toString('latin1', 0, CHECKSUM_BYTES) !== checksum(body)) damaged++;
      else this.#index(body.toString('latin1', 1, body.indexOf('\t', 1)), { start, length: line.length });
    }
    if (damaged > 0)
      log.warn(`${this.#path}: ${damaged} damaged line(s) are ignored; a run computes their results again.`);
    if (mode === 'append' && this.#size < fileSize) {
      log.warn(`${this.#path}: the last write was cut short and is dropped. All results before it are whole.`);
      this.#truncate(this.#size);
    }
  }

  /** By its path, since Windows refuses to truncate a file through a handle that appends. */
  #truncate(size: number): void {
    truncateSync(this.#path, size);
  }

  #index(group: string, extent: Extent): void {
    const extents = this.#extents.get(group);
    if (extents) extents.push(extent);
    else this.#extents.set(group, [extent]);
  }

  #text({ start, length }: Extent): string {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.toString('utf8', 0, readSync(this.#file, bytes, 0, length, start));
  }

  /** A written line outlives the process. It outlives a power cut once synced, and is computed again otherwise. */
  #append(bytes: Buffer, sizeBefore: number): void {
    try {
      writeFileSync(this.#file, bytes);
      this.#isSynced = Date.now() - this.#syncedAt >= SYNC_MS;
      if (!this.#isSynced) return;
      fdatasyncSync(this.#file);
      this.#syncedAt = Date.now();
    } catch (cause) {
      this.#truncate(sizeBefore);
      const advice = 'The results stored so far are whole: make room, and run the same command again.';
      throw new OperationError(`cannot write to ${this.#path} (${messageOf(cause)}). ${advice}`, { cause });
    }
  }
}
