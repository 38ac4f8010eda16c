import { allRows } from '../../numeric/points.ts';
import { defineSelector, type Output, type Selection } from './selector.ts';

/** Rows that are picked from prototypes are prototypes still. */
export function outputAfter(_: unknown, inputs: Output[]): Output {
  return inputs.includes('prototypes') ? 'prototypes' : 'rows';
}

export const chain = defineSelector({
  name: 'chain',
  version: 1,
  family: 'wrapper',
  about: 'Each selector gets what the last one left. A budget counts against the rows that the chain began with.',
  inputs: { count: 'several', needRows: false },
  returns: outputAfter,
  parameters: {},
  cost: () => 0,
  async select(train, _, { inputs }) {
    let left: Selection | undefined;
    for (const input of inputs) left = await input.after(left);
    return left ?? allRows(train.rows);
  },
});
