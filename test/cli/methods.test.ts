import { expect, test } from 'vitest';
import { listedMethods } from '../../cli/method-tables.ts';
import { runCli } from '../support/cli.ts';

test('the listing names every method, as text and as JSON', async () => {
  const [text, json] = await Promise.all([runCli(['methods']), runCli(['methods', '--json'])]);
  const names = listedMethods.map(({ name }) => name);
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

test('a selector is described with the shared keys that it takes, and a wrapper with its entry', async () => {
  const [guided, vote] = await Promise.all([runCli(['methods', 'guided']), runCli(['methods', 'vote'])]);
  expect(guided.stdout).toMatch(/^rows .*^match .*^balance .*^for .*^protect /ms);
  expect(vote.stdout).toContain('{ vote: [enn, cnn] }');
  expect(vote.stdout).not.toMatch(/^rows /m);
});
