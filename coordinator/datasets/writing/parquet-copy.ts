import type { ColumnChunk, RowGroup } from 'hyparquet';
import { getMaxDefinitionLevel } from 'hyparquet/src/schema.js';
import { ByteWriter, ParquetWriter } from 'hyparquet-writer';
import { writeDataPageV2 } from 'hyparquet-writer/src/datapage.js';
import { writeDictionaryPage } from 'hyparquet-writer/src/dictionary.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { type Leaf, type Page, type ParquetFile, physicalElement, withParquetFile } from '../formats/parquet-file.ts';

/** One entry for each value or gap, as the writer takes them. */
interface Entries {
  values: unknown[];
  definitionLevels: number[];
  repetitionLevels: number[];
  maxDefinitionLevel: number;
}

/** The writer has its own release of the reader, which knows fewer logical types. */
type ColumnEncoder = Parameters<typeof writeDictionaryPage>[1];

const PAGE_ENTRIES = 1 << 16;

/** The kept rows' entries, in pages that start with a row. */
function* keptPages(pages: Iterable<Page>, leaf: Leaf, isKept: Uint8Array): Generator<Entries> {
  const maxDefinitionLevel = getMaxDefinitionLevel(leaf);
  const newPage = (): Entries => ({ values: [], definitionLevels: [], repetitionLevels: [], maxDefinitionLevel });
  let kept = newPage();
  let row = -1;
  for (const { entries, values, dictionary, definitionLevels, repetitionLevels } of pages) {
    for (let entry = 0, next = 0; entry < entries; entry++) {
      const level = maxDefinitionLevel > 0 ? definitionLevels[entry] : 0;
      const value = level < maxDefinitionLevel ? null : dictionary ? dictionary[values[next++]] : values[next++];
      const repetition = repetitionLevels.length > 0 ? repetitionLevels[entry] : 0;
      if (repetition === 0) row++;
      if (!isKept[row]) continue;
      if (repetition === 0 && kept.values.length >= PAGE_ENTRIES) {
        yield kept;
        kept = newPage();
      }
      kept.values.push(value);
      kept.definitionLevels.push(level);
      if (repetitionLevels.length > 0) kept.repetitionLevels.push(repetition);
    }
  }
  yield kept;
}

/**
 * Text keeps its dictionary, which holds the order of categories, and without which Polars reads none. Only pandas'
 * categoricals keep the unused entries, since others would give away the dropped rows.
 */
function withCategories(
  { leaves, pagesOf, categoricals }: ParquetFile,
  leaf: number,
  rowGroup: number,
  isKept: Uint8Array,
): { pages: Iterable<Entries>; categories?: unknown[] } {
  const { name, type } = leaves[leaf][leaves[leaf].length - 1].element;
  if (type !== 'BYTE_ARRAY') return { pages: keptPages(pagesOf(leaf, rowGroup, true), leaves[leaf], isKept) };
  const stored = [...pagesOf(leaf, rowGroup, true)];
  const pages = [...keptPages(stored, leaves[leaf], isKept)];
  const used = new Set(pages.flatMap(({ values }) => values));
  const dictionary = stored[0].dictionary as unknown[] | undefined;
  return {
    pages,
    categories: categoricals.includes(name) ? dictionary : dictionary?.filter((value) => used.has(value)),
  };
}

function copyChunk(
  parquet: ParquetFile,
  leaf: number,
  rowGroup: number,
  isKept: Uint8Array,
  writer: ByteWriter,
): ColumnChunk {
  const path = parquet.leaves[leaf];
  const schemaPath = path.map(({ element }) => element);
  const element = physicalElement(schemaPath[path.length - 1]);
  const column = {
    columnName: element.name,
    element,
    schemaPath,
    codec: 'SNAPPY',
    compressors: { SNAPPY: snappyCompress },
    stats: false,
    pageSize: 0,
    columnIndex: false,
    offsetIndex: false,
  } as ColumnEncoder;
  const start = writer.offset;
  const { pages, categories } = withCategories(parquet, leaf, rowGroup, isKept);
  const codes = categories && new Map(categories.map((value, code) => [value, code]));
  let size = categories ? writeDictionaryPage(writer, column, categories) : 0;
  const dataStart = writer.offset;
  let count = 0;
  for (const page of pages) {
    const coded = codes && page.values.map((value) => (value === null ? null : codes.get(value)));
    const isCoded = coded && !coded.includes(undefined);
    const pageData = isCoded ? { ...page, values: coded } : page;
    size += writeDataPageV2({ writer, column, encoding: isCoded ? 'RLE_DICTIONARY' : 'PLAIN', pageData });
    count += page.values.length;
  }
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: element.type ?? 'BYTE_ARRAY',
      encodings: codes ? ['PLAIN', 'RLE', 'RLE_DICTIONARY'] : ['PLAIN', 'RLE'],
      path_in_schema: path[path.length - 1].path,
      codec: column.codec,
      num_values: BigInt(count),
      total_compressed_size: BigInt(writer.offset - start),
      total_uncompressed_size: BigInt(size),
      data_page_offset: BigInt(dataStart),
      dictionary_page_offset: codes && BigInt(start),
    },
  };
}

/** These rows of a Parquet file, with its schema and metadata. Values are copied as stored, so every type stays exact. */
export function copyParquetRows(file: string, rows: Int32Array): Promise<Uint8Array> {
  return withParquetFile(file, (parquet) => {
    const { key_value_metadata: kvMetadata, row_groups: groups, num_rows: rowCount } = parquet.metadata;
    // The writer spoils the width of an integer's logical type, which its converted type tells too.
    const schema = parquet.metadata.schema.map((element) =>
      element.logical_type?.type === 'INTEGER' ? { ...element, logical_type: undefined } : element,
    );
    const isKept = new Uint8Array(Number(rowCount));
    for (const row of rows) isKept[row] = 1;
    const writer = new ByteWriter();
    const copy = new ParquetWriter({ writer, schema, kvMetadata } as ConstructorParameters<typeof ParquetWriter>[0]);
    let end = 0;
    for (const [group, { num_rows }] of groups.entries()) {
      const flags = isKept.subarray(end, end + Number(num_rows));
      end += flags.length;
      const count = BigInt(flags.reduce((sum, flag) => sum + flag, 0));
      if (count === 0n) continue;
      const columns = parquet.leaves.map((_, leaf) => copyChunk(parquet, leaf, group, flags, writer));
      const size = columns.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n);
      (copy.row_groups as RowGroup[]).push({ columns, num_rows: count, total_byte_size: size });
      copy.num_rows += count;
    }
    copy.finish();
    return writer.getBytes();
  });
}
