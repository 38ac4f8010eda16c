import { expect, test } from 'vitest';
import type { TextTable } from '../../../coordinator/report/document.ts';
import { terminalText } from '../../../coordinator/report/terminal.ts';

const groups = ['a', 'b', 'c'];
const table: TextTable = {
  kind: 'table',
  caption: 'Ranks and means of the selectors on each measure.',
  columns: [
    { title: 'selector', isText: true },
    ...groups.flatMap((group) => [
      { title: 'rank', group },
      { title: 'mean', group },
    ]),
  ],
  rows: [['enn', '1.00', '91.0', '2.00', '92.0', '3.00', '93.0']],
};
const rowsIn = (text: string) => text.match(/^enn.*/gm)?.map((row) => row.replace(/ +/g, ' '));

test('a table too wide for the terminal goes on below, with whole groups and its names', () => {
  const text = terminalText([table], 32);
  expect(rowsIn(text)).toEqual(['enn 1.00 91.0 2.00 92.0', 'enn 3.00 93.0']);
  expect(text.split('\n').filter((line) => line.length > 32)).toEqual([]);
  expect(rowsIn(terminalText([table], Infinity))).toHaveLength(1);
});
