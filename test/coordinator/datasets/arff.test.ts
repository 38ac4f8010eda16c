import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { arffSource } from '../../../coordinator/datasets/formats/arff.ts';
import { spelled } from '../../../coordinator/datasets/formats/arff-fields.ts';
import { delimitedSource } from '../../../coordinator/datasets/formats/delimited.ts';
import { textOf } from '../../../coordinator/datasets/formats/text.ts';
import { readTable } from '../../../coordinator/datasets/reading/read-table.ts';
import { rowsOf } from '../../support/data-files.ts';

const sourceOf = (text) => arffSource(textOf(text), 't.arff', '.arff');
const tableOf = (text, options = {}) => readTable(sourceOf(text), options).table;
const HEAD = "@relation t\n@attribute a real\n@attribute s {x,y}\n@attribute c {'p q','r,s'}\n@data\n";

describe('ARFF and KEEL', () => {
  it("reads KEEL's header", () => {
    const table = tableOf('@attribute a real [0.0, 1.0]\n@attribute c {p, n}\n@inputs a\n@outputs c\n@data\n0.5, p');
    expect([rowsOf(table), table.classes]).toEqual([[[0.5, 'p']], ['p']]);
  });

  it('follows @inputs and @output, and reads <null>', () => {
    const head = '@Attribute c{p, n}\n@attribute id integer\n@attribute a real[0,1]\n@inputs a\n@output c\n@data\n';
    expect(rowsOf(tableOf(`${head}p, 1, <null>\nn , 2, .5 \n`))).toEqual([
      [null, 'p'],
      [0.5, 'n'],
    ]);
  });

  it('reads quotes and defaults in a sparse row', () => {
    expect(rowsOf(tableOf(`${HEAD}{2 'r,s'}`))).toEqual([[0, 'x', 'r,s']]);
    expect(rowsOf(tableOf(`${HEAD}{}\n{0 ?, 1 y}`))).toEqual([
      [0, 'x', 'p q'],
      [null, 'y', 'p q'],
    ]);
  });

  it('tells a quoted ? from a missing value, and skips comments', () => {
    const text =
      "% top\n@attribute s {'?',NA,5%} % why\n@attribute c {a}\n@data\n'?',a % so\n% gap\n?,a\nNA\ta\n5%,a\n";
    expect(rowsOf(tableOf(text)).map(([symbol]) => symbol)).toEqual(['?', null, 'NA', '5%']);
  });

  it.each([
    [`${HEAD}1,xx,'p q'`, 't.arff:6: in "s", value "xx" is unknown; the nearest is "x"'],
    [`${HEAD}one,x,'p q'`, 't.arff:6: "a" is numeric, but holds "one"'],
    [`${HEAD}1e999,x,'p q'`, 't.arff:6: "1e999" in "a" is beyond the limit'],
    [`${HEAD}\n1,x`, 't.arff:7: the row has 2 values, but the header declares 3'],
    [`${HEAD}1,x,'p q`, 't.arff:6: a quote is not closed'],
    [`${HEAD}1,x,'p q',{5}`, 't.arff:6: the row has a weight'],
    [`${HEAD}{3 x}`, 't.arff:6: "3" is not an attribute number from 0 to 2'],
    ['@attribute a rael\n', 't.arff:1: attribute type "rael" is unknown; the nearest is "real"'],
    ['@attribute a real\n@outputs b\n', 't.arff:2: attribute "b" is unknown'],
    ['@attribute a real\n1\n', 't.arff:2: "1" stands before the @data line'],
  ])('locates the mistake in %j', (text, message) => {
    expect(() => tableOf(text)).toThrow(message);
  });
});

const symbol = fc.string({ unit: fc.constantFrom(...'ab1 ,\'"%{}?\\@<é\n\t'), maxLength: 4 });
const number = fc.double({ min: -1e100, max: 1e100, noNaN: true }).map((value) => value + 0);
const tables = fc
  .array(fc.tuple(fc.option(number), fc.option(symbol), symbol), { maxLength: 6 })
  .map((rows) => [...rows, [1, 'a', 'a']]);

function fileOf(rows, form) {
  const declared = (column) => `{${[...new Set(rows.map((row) => row[column] ?? 'a'))].map(spelled).join(', ')}}`;
  const spell = (cell) => (cell !== null ? spelled(String(cell)) : form === 'keel' ? '<null>' : '?');
  const line = (row) =>
    form === 'sparse' ? `{${row.map((cell, place) => `${place} ${spell(cell)}`)}}` : row.map(spell).join(', ');
  const [range, roles] = form === 'keel' ? [' [0, 1]', '@inputs a, s\n@outputs c\n'] : ['', ''];
  return `@relation t\n@attribute a real${range}\n@attribute s ${declared(1)}\n@attribute c ${declared(2)}\n${roles}@data\n${rows.map(line).join('\n')}\n`;
}

describe.each(['dense', 'sparse', 'keel'])('a %s file', (form) => {
  it('gives back its rows, also after it is written again', () => {
    const property = fc.property(tables, (rows) => {
      const source = sourceOf(fileOf(rows, form));
      const again = [];
      source.eachRow((cells, line) => again.push({ cells, line }));
      const texts = [fileOf(rows, form), source.write(again), source.write(again.map(({ cells }) => ({ cells })))];
      for (const text of texts) expect(rowsOf(tableOf(text))).toEqual(rows);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('damaged input', () => {
  const edits = fc.array(
    fc.tuple(fc.nat(), fc.nat(12), fc.string({ unit: fc.constantFrom(...'\n,;\'"{}%@?\\ 0-.e\0'), maxLength: 3 })),
    { minLength: 1, maxLength: 4 },
  );
  const damage = (text, [at, cut, insert]) =>
    text.slice(0, at % (text.length + 1)) + insert + text.slice((at % (text.length + 1)) + cut);

  function expectTableOrError(read, message) {
    let table = null;
    try {
      table = read();
    } catch (error) {
      expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
      return;
    }
    expect(table.labels.every((label) => label in table.classes)).toBe(true);
    for (const { values } of [...table.attributes, { values: table.labels }]) expect(values).toHaveLength(table.rows);
  }

  it('in ARFF and KEEL gives a table or a located error', () => {
    const property = fc.property(tables, fc.constantFrom('dense', 'sparse', 'keel'), edits, (rows, form, changes) =>
      expectTableOrError(
        () => tableOf(changes.reduce(damage, fileOf(rows, form))),
        /^t.arff(:\d+: |: (it has no data rows|no column is left))/,
      ),
    );
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  it('in CSV gives a table or an error', () => {
    const clean = 'x,y,s,c\n1.5,2,"p, q",a\n2.5,,r,b\n-3,4e2,r,a\n4,5,"p, q",b\n';
    const property = fc.property(edits, fc.option(fc.boolean(), { nil: undefined }), (changes, header) =>
      expectTableOrError(
        () => readTable(delimitedSource(textOf(changes.reduce(damage, clean)), 't.csv', '.csv', { header }), {}).table,
        /^t.csv/,
      ),
    );
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});
