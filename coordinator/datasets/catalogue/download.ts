import { createHash } from 'node:crypto';
import { type NamedBytes, unzip } from '../formats/bytes.ts';
import { LIMITS } from '../limits.ts';

/** A dataset's text, and what OpenML says of its columns. */
export interface Download extends NamedBytes {
  columns?: { class?: string; ignore: string[] };
}

interface Description {
  url?: string;
  md5_checksum?: string;
  default_target_attribute?: string;
  row_id_attribute?: string;
  ignore_attribute?: string | string[];
}

const SILENCE_MS = 60_000;

export function keelAddress(name: string): string {
  return `${process.env.PROTOSIFT_KEEL_URL || 'https://sci2s.ugr.es/keel/dataset/data/classification'}/${name}.zip`;
}

export function openmlAddress(id: number): string {
  return `${process.env.PROTOSIFT_OPENML_URL || 'https://api.openml.org/api/v1/json/data'}/${id}`;
}

async function get(address: string): Promise<Buffer> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new Error('the server fell silent for a minute')), SILENCE_MS);
  try {
    const response = await fetch(address, { signal: controller.signal });
    if (!response.ok || !response.body) throw new Error(`the server answered with status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      timer.refresh();
      size += chunk.length;
      if (size > LIMITS.bytes) throw new Error(`it is larger than the limit of ${LIMITS.bytes} bytes`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

export async function downloadKeel(name: string): Promise<Download> {
  const file = keelAddress(name);
  const [entry] = await unzip({ file, bytes: await get(file) }, (inside) => inside.split('/').at(-1) === `${name}.dat`);
  if (!entry) throw new Error(`the archive holds no ${name}.dat`);
  return entry;
}

export async function downloadOpenml(id: number): Promise<Download> {
  const description: Description = JSON.parse((await get(openmlAddress(id))).toString()).data_set_description ?? {};
  const { url, md5_checksum: checksum, default_target_attribute: target } = description;
  if (!url || !checksum) throw new Error('its description gives no file or no checksum');
  const bytes = await get(url);
  if (createHash('md5').update(bytes).digest('hex') !== checksum)
    throw new Error('the file does not match its MD5 checksum');
  const ignore = [description.row_id_attribute ?? [], description.ignore_attribute ?? []]
    .flat()
    .flatMap((names) => names.split(','))
    .map((name) => name.replace(/"/g, '').trim());
  return { file: url, bytes, columns: { class: target, ignore } };
}
