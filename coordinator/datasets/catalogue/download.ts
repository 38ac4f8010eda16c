import { createHash } from 'node:crypto';
import { quoted } from '../../../shared/wording.ts';
import type { NamedBytes } from '../formats/bytes.ts';
import { LIMITS } from '../formats/limits.ts';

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

/** Follows redirects and the proxy variables, and tries again after a passing fault. */
async function get(address: string): Promise<Buffer> {
  const { EnvHttpProxyAgent, interceptors, request } = await import('undici');
  const agent = new EnvHttpProxyAgent({
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    maxResponseSize: LIMITS.bytes,
  });
  const dispatcher = agent.compose(
    interceptors.retry({ maxRetries: 3, minTimeout: 250, throwOnError: false }),
    interceptors.redirect({ maxRedirections: 10 }),
  );
  try {
    const { statusCode, body } = await request(address, { dispatcher, headers: { 'user-agent': 'protosift' } });
    const bytes = Buffer.from(await body.arrayBuffer());
    if (statusCode === 200) return bytes;
    // OpenML explains itself in JSON or XML.
    const message = /message(?:": ?"|>)([^"<]+)/.exec(bytes.toString('utf8', 0, 1000))?.[1];
    throw new Error(`the server answered with status ${statusCode}${message ? `, ${quoted(message)}` : ''}`);
  } finally {
    await agent.destroy();
  }
}

export async function downloadKeel(name: string): Promise<Download> {
  const file = keelAddress(name);
  const [entry] = await (await import('../formats/zip.ts')).unzip(
    { file, bytes: await get(file) },
    (inside) => inside.split('/').at(-1) === `${name}.dat`,
  );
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
