import { encodeRows, fitEncoding } from '../../shared/data/encoding.ts';
import type { Split } from '../../shared/data/folds.ts';
import { unpackTable } from '../../shared/data/table-bytes.ts';
import { ensemble, memberLogits, sampleFor } from '../../shared/methods/suspects/ensemble.ts';
import { randomStream, type StreamAddress } from '../../shared/numeric/random.ts';

/** One classifier of `suspects` on one fold, whose training rows are shuffled. */
export interface MemberJob extends Split {
  table: Uint8Array;
  member: number;
  address: StreamAddress;
}

export function runMember({ table: packed, member, train, test, address }: MemberJob): Promise<Float32Array> {
  const table = unpackTable(packed);
  const sample = sampleFor(ensemble[member], train, table.labels, table.classes.length);
  const encoding = fitEncoding(table, sample);
  const [known, { rows, columns, x }] = [sample, test].map((part) => encodeRows(table, encoding, part));
  return memberLogits(ensemble[member], known, { rows, columns, x }, randomStream(address, 'classifier'));
}
