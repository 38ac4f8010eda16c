import fc from 'fast-check';
import { expect, it } from 'vitest';
import { allRows } from '../../../../shared/numeric/points.ts';
import { rankColumns } from '../../../../shared/numeric/trees/ranks.ts';
import { points } from '../../../support/points.ts';
import { forAll } from './problems.ts';

it('ranks any finite doubles among the distinct values of their column', () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const kinds = [finite, fc.double({ min: -1e-320, max: 1e-320, noNaN: true }), fc.nat(5), fc.oneof(finite, fc.nat(2))];
  const column = fc.oneof(...kinds.map((kind) => fc.array(kind, { minLength: 1, maxLength: 300, size: 'max' })));
  forAll(column, 300, (column) => {
    const distinct = [...new Set(column)].sort((a, b) => a - b);
    const { ranks, values } = rankColumns(points(column), allRows(column.length));
    expect([...ranks]).toEqual(column.map((value) => distinct.indexOf(value)));
    expect([...values].map((value) => value + 0)).toEqual(distinct);
  });
});
