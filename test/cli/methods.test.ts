import { expect, test } from 'vitest';
import {
  listedClassifiers,
  listedSelectors,
  PARAMETER_TITLES,
  parameterRows,
  sourceOf,
  textTable,
} from '../../cli/method-tables.ts';
import { markdownTable } from '../../coordinator/report/markdown.ts';
import { runCli } from '../support/cli.ts';

const all = [...listedSelectors, ...listedClassifiers];

test('the listing names every method, as text and as JSON', async () => {
  const [text, json] = await Promise.all([runCli(['methods']), runCli(['methods', '--json'])]);
  const names = all.map(({ name }) => name);
  expect(text.stdout.split('\n').map((line) => line.split(' ')[0])).toEqual(expect.arrayContaining(names));
  expect(JSON.parse(json.stdout).map(({ name }) => name)).toEqual(names);
});

test('one method is described with its source and parameters', async () => {
  const [text, json] = await Promise.all([runCli(['methods', 'lvq2.1']), runCli(['methods', 'glm', '--json'])]);
  expect(text.stdout).toContain('Kohonen, T. (1990)');
  expect(text.stdout).toMatch(/^window +0\.2 +a number, above 0, at most 1/m);
  expect(JSON.parse(json.stdout)).toMatchObject({ kind: 'classifier', name: 'glm', parameters: { C: { default: 1 } } });
});

test('an unknown name is answered with the nearest', async () => {
  const stderr = 'protosift: method "kmeans" is unknown; the nearest is "k-means"\n';
  expect(await runCli(['methods', 'kmeans'])).toMatchObject({ status: 2, stdout: '', stderr });
});

/** Methods that declare a parameter alike share its row. */
function parameterTable(caption, methods) {
  const users = new Map();
  for (const method of methods) {
    for (const row of parameterRows(method).map((cells) => JSON.stringify(cells))) {
      users.set(row, [...(users.get(row) ?? []), method.name]);
    }
  }
  const rows = [...users].map(([row, names]) => [names.join(', '), ...JSON.parse(row)]);
  return markdownTable(textTable(caption, ['methods', ...PARAMETER_TITLES], rows));
}

test('docs/reference/methods.md is what the registries say', async () => {
  const selectorRows = listedSelectors.map((method) => [method.name, method.family, method.about, sourceOf(method)]);
  const classifierRows = listedClassifiers.map((method) => [method.name, method.about, sourceOf(method)]);
  const page = `<!-- Made from the registries by: npx vitest run test/cli/methods -u -->

# Methods

\`protosift methods\` lists these, and \`protosift methods NAME\` describes one with its full citation. Both take \`--json\`.
The exact definitions are in [Selectors](selectors.md), [Samples and prototypes](prototypes.md) and
[Classifiers](classifiers.md).

## Selectors

${markdownTable(textTable('A selector turns a training set into a smaller one.', ['name', 'family', 'what it does', 'source'], selectorRows))}
${parameterTable('In a study, a list of values makes one selector for each.', listedSelectors)}
## Classifiers

${markdownTable(textTable('A classifier learns from what the selector left.', ['name', 'what it is', 'source'], classifierRows))}
${parameterTable('A list of values, here or in a study, is a tuning grid.', listedClassifiers)}`;
  await expect(page).toMatchFileSnapshot('../../docs/reference/methods.md');
});
