import { closeSync, openSync, readSync } from 'node:fs';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import {
  asyncBufferFromFile,
  type ColumnMetaData,
  type Compressors,
  type DecodedArray,
  type FileMetaData,
  type PageHeader,
  parquetMetadataAsync,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import { readPlain } from 'hyparquet/src/plain.js';
import { snappyUncompressor } from 'hysnappy';
import { InputError } from '../../../shared/errors.ts';

/** The path from the schema's root to a column of single values, of which a list has one and a struct several. */
export type Leaf = SchemaTree[];

/** It has an entry for each value, and for each gap: a null, or an empty list. */
export interface Page {
  entries: number;
  /** Without the gaps. With a dictionary, they are indices into it. */
  values: DecodedArray;
  dictionary?: DecodedArray;
  /** Both are empty where the schema leaves no choice. */
  definitionLevels: ArrayLike<number>;
  repetitionLevels: ArrayLike<number>;
}

export interface ParquetFile {
  metadata: FileMetaData;
  leaves: Leaf[];
  /** What pandas notes of a data frame. */
  indexColumns: unknown[];
  categoricals: string[];
  /**
   * One at a time, so that the file is never in memory; each may overwrite the last. With `asStored` none does, and text
   * stays bytes, and decimals and times whole numbers.
   */
  pagesOf(leaf: number, rowGroup: number, asStored?: boolean): Generator<Page>;
}

interface PandasMetadata {
  index_columns?: unknown[];
  columns?: { field_name: string; pandas_type: string }[];
}

function leavesOf(path: SchemaTree[]): Leaf[] {
  const { children } = path[path.length - 1];
  return children.length > 0 ? children.flatMap((child) => leavesOf([...path, child])) : [path];
}

export function physicalElement({ name, type, type_length, repetition_type }: SchemaElement): SchemaElement {
  return { name, type, type_length, repetition_type };
}

type Allocator = (length: number) => Uint8Array;

/** Fresh memory costs more than decoding does. Numbers end a page, so they are aligned if its end is. */
function reusing(): Allocator {
  let memory = new Uint8Array();
  return (length) => {
    if (memory.length < length + 8) memory = new Uint8Array(2 * length + 8);
    const start = -length & 7;
    return memory.subarray(start, start + length);
  };
}

const fresh: Allocator = (length) => new Uint8Array(length);

async function decompressors(
  codecs: Set<string | undefined>,
  file: string,
): Promise<(allocate: Allocator) => Compressors> {
  const zstd = codecs.has('ZSTD') ? new (await import('zstddec')).ZSTDDecoder() : undefined;
  await zstd?.init();
  const unknown = [...codecs].find((codec) => codec && !/^(UNCOMPRESSED|SNAPPY|ZSTD|GZIP|BROTLI)$/.test(codec));
  if (unknown)
    throw new InputError(`its compression, ${unknown}, is not read; save it with snappy, zstd or gzip`, { file });
  const snappy = snappyUncompressor();
  return (allocate) => {
    const aligned = (bytes: Uint8Array = new Uint8Array()): Uint8Array => {
      const page = allocate(bytes.length);
      page.set(bytes);
      return page;
    };
    return {
      SNAPPY: (bytes, length) => aligned(snappy(bytes, length)),
      ZSTD: (bytes, length) => aligned(zstd?.decode(bytes, length)),
      GZIP: (bytes, length) => aligned(gunzipSync(bytes, { maxOutputLength: length + 1 })),
      BROTLI: (bytes, length) => aligned(brotliDecompressSync(bytes, { maxOutputLength: length + 1 })),
    };
  };
}

const readerOf = ({ buffer, byteOffset, length }: Uint8Array) => ({
  view: new DataView(buffer, byteOffset, length),
  offset: 0,
});

export async function withParquetFile<Result>(file: string, use: (parquet: ParquetFile) => Result): Promise<Result> {
  const whole = await asyncBufferFromFile(file);
  const metadata = await parquetMetadataAsync(whole);
  const leaves = leavesOf([parquetSchema(metadata)]);
  const codecs = metadata.row_groups.flatMap(({ columns }) => columns.map(({ meta_data }) => meta_data?.codec));
  const compressorsWith = await decompressors(new Set(codecs), file);
  const pandas: PandasMetadata = JSON.parse(
    metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '{}',
  );
  const categoricals = (pandas.columns ?? [])
    .filter((column) => column.pandas_type === 'categorical')
    .map((column) => column.field_name);

  const handle = openSync(file, 'r');
  const [forInput, forOutput] = [reusing(), reusing()];
  const bytesAt = (position: number, length: number, allocate: Allocator): Uint8Array => {
    const bytes = allocate(Math.min(length, whole.byteLength - position));
    return bytes.subarray(0, readSync(handle, bytes, 0, bytes.length, position));
  };

  // A header does not tell its size, and its statistics may quote long texts.
  const headerAt = (position: number, end: number, room = 1 << 12): { header: PageHeader; size: number } => {
    const reader = readerOf(bytesAt(position, Math.min(room, end - position), forInput));
    const isAll = position + room >= end;
    try {
      const header = parquetHeader(reader);
      if (isAll || reader.offset < room) return { header, size: reader.offset };
    } catch (error) {
      if (isAll) throw error;
    }
    return headerAt(position, end, 16 * room);
  };

  function* pagesOf(leaf: number, rowGroup: number, asStored = false): Generator<Page> {
    const chunk = metadata.row_groups[rowGroup].columns[leaf].meta_data as ColumnMetaData;
    const { type, codec, path_in_schema: pathInSchema } = chunk;
    const schemaPath = leaves[leaf];
    const declared = schemaPath[schemaPath.length - 1].element;
    const element = asStored ? physicalElement(declared) : declared;
    const compressors = compressorsWith(asStored ? fresh : forOutput);
    const decoder = {
      pathInSchema,
      type,
      element,
      schemaPath,
      codec,
      compressors,
      parsers: DEFAULT_PARSERS,
      utf8: !asStored,
    };
    let position = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const end = position + Number(chunk.total_compressed_size);
    let dictionary: DecodedArray | undefined;
    while (position < end) {
      const { header, size } = headerAt(position, end);
      const { data_page_header: first, data_page_header_v2: second, dictionary_page_header: words } = header;
      const bytes = bytesAt(position + size, header.compressed_page_size, asStored ? fresh : forInput);
      position += size + header.compressed_page_size;
      const decompressed = (): Uint8Array => decompressPage(bytes, header.uncompressed_page_size, codec, compressors);
      const { num_values: entries = 0, encoding = '' } = first ?? second ?? {};
      if (words)
        dictionary = convert(
          readPlain(readerOf(decompressed()), type, words.num_values, element.type_length),
          decoder,
        ).slice();
      if (entries === 0) continue;
      const { dataPage, ...levels } = first
        ? readDataPage(decompressed(), first, decoder)
        : readDataPageV2(bytes, header, decoder);
      yield encoding.endsWith('_DICTIONARY')
        ? { entries, values: dataPage, dictionary: dictionary ?? [], ...levels }
        : { entries, values: convert(dataPage, decoder), ...levels };
    }
  }
  try {
    return use({ metadata, leaves, indexColumns: pandas.index_columns ?? [], categoricals, pagesOf });
  } finally {
    closeSync(handle);
  }
}
