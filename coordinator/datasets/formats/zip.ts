import { createReadStream, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { CHUNK_BYTES, type NamedBytes, orDamaged } from './bytes.ts';
import { checkLimit } from './limits.ts';

export interface ZipEntry {
  name: string;
  size: number;
  /** Decompressed. After the last, a wrong checksum is an error. */
  chunks(): AsyncGenerator<Buffer>;
}

/** The library's own reader takes 16 kB at a time, which is several times slower. */
class ChunkedFile extends yauzl.RandomAccessReader {
  path = '';
  override _readStreamForRange = (start: number, end: number) =>
    createReadStream(this.path, { start, end: end - 1, highWaterMark: CHUNK_BYTES });
}

/** Of an archive in memory, or on disk, from where it is streamed. */
export async function zipEntries(archive: Uint8Array | string): Promise<ZipEntry[]> {
  const options = { autoClose: false };
  const zip = await (typeof archive === 'string'
    ? yauzl.fromRandomAccessReaderPromise(
        Object.assign(new ChunkedFile(), { path: archive }),
        statSync(archive).size,
        options,
      )
    : yauzl.fromBufferPromise(Buffer.from(archive), options));
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    async function* chunks(): AsyncGenerator<Buffer> {
      let checksum = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum !== entry.crc32) throw new Error(`${entry.fileName} has a wrong checksum`);
    }
    entries.push({ name: entry.fileName, size: entry.uncompressedSize, chunks });
  }
  return entries;
}

/** The entries that `isWanted` accepts, named `archive.zip/entry`. */
export function unzip({ file, bytes }: NamedBytes, isWanted: (name: string) => boolean): Promise<NamedBytes[]> {
  return orDamaged(file, 'a zip archive without a password', async () => {
    const entries = (await zipEntries(bytes)).filter(({ name }) => isWanted(name));
    checkLimit(
      'bytes',
      entries.reduce((sum, { size }) => sum + size, 0),
      { file },
      ' once decompressed',
    );
    const files: NamedBytes[] = [];
    for (const { name, chunks } of entries) {
      const parts: Buffer[] = [];
      for await (const chunk of chunks()) parts.push(chunk);
      files.push({ file: `${file}/${name}`, bytes: Buffer.concat(parts) });
    }
    return files;
  });
}
