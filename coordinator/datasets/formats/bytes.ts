import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { codeOf, InputError, messageOf } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { checkLimit, LIMITS, limitError } from './limits.ts';

export const CHUNK_BYTES = 1 << 20;

/** A file on disk or in an archive. */
export interface NamedBytes {
  file: string;
  bytes: Uint8Array;
}

export function readBytes(file: string): NamedBytes {
  try {
    checkLimit('bytes', statSync(file).size, { file });
    return { file, bytes: readFileSync(file) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`it cannot be read (${messageOf(error)})`, { file });
  }
}

export function gunzip({ file, bytes }: NamedBytes): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.bytes });
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE')
      throw limitError('bytes', 'it is too large once decompressed', { file });
    throw new InputError(`it is damaged, or not a gzip file (${messageOf(error)})`, { file });
  }
}

/** Libraries meet a damaged file with any kind of error. */
export async function orDamaged<Result>(file: string, format: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`it is damaged, or not ${format} (${messageOf(error)})`, { file });
  }
}

export function decode({ file, bytes }: NamedBytes, encoding = 'utf-8'): string {
  try {
    // The byte-order mark is kept, so that a file written from this one can have it too.
    const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
    // Unless it streams, Node 20 takes windows-1252 for Latin-1 and loses the euro sign.
    return decoder.decode(bytes, { stream: encoding !== 'utf-8' }) + decoder.decode();
  } catch (error) {
    const cause =
      codeOf(error) === 'ERR_ENCODING_NOT_SUPPORTED'
        ? `encoding ${quoted(encoding)} is unknown`
        : `it is not ${encoding} text`;
    const usual = 'windows-1252 (CSV from Excel in Western Europe) or utf-16le (its Unicode Text)';
    throw new InputError(`${cause}; set \`encoding\`, for example to ${usual}`, { file });
  }
}
