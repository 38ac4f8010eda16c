import { closeSync, openSync, readSync } from 'node:fs';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import {
  asyncBufferFromFile,
  type ColumnMetaData,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { snappyUncompressor } from 'hysnappy';
import { InputError } from '../../../shared/errors.ts';

/** The path from the schema's root to a column of single values, of which a list has one and a struct several. */
export type Leaf = SchemaTree[];

/** A flat column has null where a value is missing. A nested one has levels instead, one for each value or gap. */
export interface Page {
  values: ArrayLike<unknown>;
  definitionLevels?: ArrayLike<number>;
  repetitionLevels?: ArrayLike<number>;
}

export interface PageOptions {
  /** Leave values as they are stored: text as bytes, and decimals and times as whole numbers. */
  isPhysical?: boolean;
  /** Turns a dictionary into the values that its pages will have. */
  onDictionary?(dictionary: unknown[]): unknown[];
}

export interface ParquetFile {
  metadata: FileMetaData;
  leaves: Leaf[];
  /** What pandas notes of a data frame. */
  indexColumns: unknown[];
  categoricals: string[];
  /** One at a time, so that the file is never in memory. */
  pagesOf(leaf: number, rowGroup: number, options: PageOptions): Generator<Page>;
}

interface PandasMetadata {
  index_columns?: unknown[];
  columns?: { field_name: string; pandas_type: string }[];
}

/** Room for a page's header, with its statistics. */
const HEADER_BYTES = 1 << 16;

function leavesOf(path: SchemaTree[]): Leaf[] {
  const { children } = path[path.length - 1];
  return children.length > 0 ? children.flatMap((child) => leavesOf([...path, child])) : [path];
}

export function physicalElement({ name, type, type_length, repetition_type }: SchemaElement): SchemaElement {
  return { name, type, type_length, repetition_type };
}

async function decompressors({ row_groups }: FileMetaData, file: string): Promise<Compressors> {
  const codecs = new Set(row_groups.flatMap(({ columns }) => columns.map(({ meta_data }) => meta_data?.codec)));
  const known: Compressors = {
    SNAPPY: snappyUncompressor(),
    // Node's buffers may be views of a pool, and not aligned.
    GZIP: (bytes, length) => new Uint8Array(gunzipSync(bytes, { maxOutputLength: length + 1 })),
    BROTLI: (bytes, length) => new Uint8Array(brotliDecompressSync(bytes, { maxOutputLength: length + 1 })),
  };
  if (codecs.has('ZSTD')) {
    const decoder = new (await import('zstddec')).ZSTDDecoder();
    await decoder.init();
    known.ZSTD = (bytes, length) => decoder.decode(bytes, length);
  }
  for (const codec of codecs)
    if (codec && codec !== 'UNCOMPRESSED' && !known[codec])
      throw new InputError(`its compression, ${codec}, is not read; save it with snappy, zstd or gzip`, { file });
  return known;
}

export async function withParquetFile<Result>(file: string, use: (parquet: ParquetFile) => Result): Promise<Result> {
  const whole = await asyncBufferFromFile(file);
  const metadata = await parquetMetadataAsync(whole);
  const leaves = leavesOf([parquetSchema(metadata)]);
  const compressors = await decompressors(metadata, file);
  const pandas: PandasMetadata = JSON.parse(
    metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value ?? '{}',
  );
  const categoricals = (pandas.columns ?? [])
    .filter((column) => column.pandas_type === 'categorical')
    .map((column) => column.field_name);

  const handle = openSync(file, 'r');
  let reused = Buffer.alloc(0);
  const readerAt = (position: number, length: number, mayReuse: boolean) => {
    const size = Math.min(length, whole.byteLength - position);
    if (mayReuse && size > reused.length) reused = Buffer.allocUnsafeSlow(2 * size);
    const bytes = mayReuse ? reused : Buffer.allocUnsafeSlow(size);
    return { view: new DataView(bytes.buffer, 0, readSync(handle, bytes, 0, size, position)), offset: 0 };
  };

  function* pagesOf(leaf: number, rowGroup: number, { isPhysical, onDictionary }: PageOptions): Generator<Page> {
    const chunk = metadata.row_groups[rowGroup].columns[leaf].meta_data as ColumnMetaData;
    const { type, codec, path_in_schema: pathInSchema } = chunk;
    const schemaPath = leaves[leaf];
    const declared = schemaPath[schemaPath.length - 1].element;
    const element = isPhysical ? physicalElement(declared) : declared;
    const decoder = {
      pathInSchema,
      type,
      element,
      schemaPath,
      codec,
      compressors,
      parsers: DEFAULT_PARSERS,
      utf8: !isPhysical,
    };
    let position = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const end = position + Number(chunk.total_compressed_size);
    let dictionary: unknown[] | undefined;
    while (position < end) {
      const head = readerAt(position, Math.min(HEADER_BYTES, end - position), true);
      const header = parquetHeader(head);
      // Values that were not compressed are views of what was read.
      const isCopied = codec !== 'UNCOMPRESSED' && header.data_page_header_v2?.is_compressed !== false;
      const body = readerAt(position + head.offset, header.compressed_page_size, isCopied);
      position += head.offset + header.compressed_page_size;
      const { data = [], definitionLevels, repetitionLevels } = readPage(body, header, decoder, dictionary, 0);
      if (header.type === 'DICTIONARY_PAGE') {
        const values: unknown[] = Array.from<unknown>(convert(data, decoder));
        dictionary = onDictionary?.(values) ?? values;
      } else yield { values: data, definitionLevels, repetitionLevels };
    }
  }
  try {
    return use({ metadata, leaves, indexColumns: pandas.index_columns ?? [], categoricals, pagesOf });
  } finally {
    closeSync(handle);
  }
}
