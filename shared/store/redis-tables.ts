import type { Redis } from 'ioredis';
import { sharedBytes } from '../data/table-bytes.ts';
import { hashBytes } from '../hash.ts';
import { keys } from './redis-keys.ts';

const CHUNK_BYTES = 1 << 20;

function chunkKeys(hash: string, length: number): string[] {
  return Array.from({ length: Math.ceil(length / CHUNK_BYTES) }, (_, chunk) => keys.tableChunk(hash, chunk));
}

/** The length is written last, so that a table which has one is whole. */
export async function putTable(redis: Redis, hash: string, bytes: Uint8Array): Promise<void> {
  const chunks = chunkKeys(hash, bytes.length);
  if ((await redis.exists(keys.tableLength(hash), ...chunks)) === chunks.length + 1) return;
  for (const [chunk, key] of chunks.entries()) {
    await redis.set(key, Buffer.from(bytes.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES)));
  }
  await redis.set(keys.tableLength(hash), bytes.length);
}

/** A copy that does not match its hash is removed, so that the next launch sends the table again. */
export async function getTable(redis: Redis, hash: string): Promise<Uint8Array | undefined> {
  const length = Number(await redis.get(keys.tableLength(hash)));
  if (!(length > 0)) return undefined;
  const bytes = sharedBytes(length);
  for (const [chunk, key] of chunkKeys(hash, length).entries()) {
    const piece = (await redis.getBuffer(key)) ?? Buffer.alloc(0);
    bytes.set(piece.subarray(0, length - chunk * CHUNK_BYTES), chunk * CHUNK_BYTES);
  }
  if (hashBytes(bytes) === hash) return bytes;
  await removeTable(redis, hash);
  return undefined;
}

export async function removeTable(redis: Redis, hash: string): Promise<void> {
  const length = Number(await redis.get(keys.tableLength(hash)));
  await redis.unlink(keys.tableLength(hash), ...chunkKeys(hash, length));
}
