import { allRows } from '../../numeric/points.ts';
import { defineSelector } from './selector.ts';

export const none = defineSelector({
  name: 'none',
  version: 1,
  family: 'baseline',
  about: 'Keeps every row.',
  reference: 'all rows',
  parameters: {},
  cost: () => 0,
  select: (train) => allRows(train.rows),
});
