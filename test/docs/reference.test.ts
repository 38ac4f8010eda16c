// The pages of the reference that are made from the code.
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { commands } from '../../cli/commands/index.ts';
import {
  entryOf,
  listedClassifiers,
  listedSelectors,
  listedWrappers,
  PARAMETER_TITLES,
  parameterRows,
  sharedKeys,
  sourceOf,
  textTable,
} from '../../cli/method-tables.ts';
import { readOptionsShape } from '../../coordinator/datasets/formats/read-options.ts';
import { markdownTable } from '../../coordinator/report/markdown.ts';
import { STUDY_LIMITS } from '../../coordinator/study/limits.ts';
import { datasetEntrySchema, pluginEntrySchemas, studySchema } from '../../coordinator/study/schema.ts';

const table = (caption, titles, rows) => markdownTable(textTable(caption, titles, rows));
const code = (text) => `\`${text}\``;

function expectPage(name, parts) {
  const page = ['<!-- Made from the code by: npx vitest run test/docs/reference -u -->', ...parts];
  return expect(`${page.map((part) => part.trim()).join('\n\n')}\n`).toMatchFileSnapshot(
    `../../docs/reference/${name}`,
  );
}

/** Methods that declare a parameter alike share its row. */
function parameterTable(caption, methods) {
  const users = new Map();
  for (const method of methods) {
    for (const row of parameterRows(method).map((cells) => JSON.stringify(cells))) {
      users.set(row, [...(users.get(row) ?? []), method.name]);
    }
  }
  const rows = [...users].map(([row, names]) => [names.join(', '), ...JSON.parse(row)]);
  return table(caption, ['methods', ...PARAMETER_TITLES], rows);
}

test('methods.md is what the registries say', async () => {
  const [keys, takers] = sharedKeys();
  await expectPage('methods.md', [
    '# Methods',
    '`protosift methods NAME` gives a full citation. [Selectors](selectors.md) and [Classifiers](classifiers.md) have the exact definitions.',
    '## Selectors',
    table(
      'A selector turns a training set into a smaller one.',
      ['name', 'family', 'what it does', 'source'],
      listedSelectors.map((method) => [method.name, method.family, method.about, sourceOf(method)]),
    ),
    parameterTable('In a study, a list of values makes one selector for each.', listedSelectors),
    '## Budgets and guides',
    markdownTable(keys),
    takers,
    '## Wrappers',
    table(
      `They take selectors, plug-ins and other wrappers, ${STUDY_LIMITS.nesting} deep.`,
      ['as in', 'what it does', 'source'],
      listedWrappers.map((method) => [entryOf(method), method.about, sourceOf(method)]),
    ),
    parameterTable('Parameters stand beside the inputs, as in { parts: drop3, size: 2000 }.', listedWrappers),
    '## Classifiers',
    table(
      'A classifier learns from what the selector left.',
      ['name', 'what it is', 'source'],
      listedClassifiers.map((method) => [method.name, method.about, sourceOf(method)]),
    ),
    parameterTable('A list of values, here or in a study, is a tuning grid.', listedClassifiers),
  ]);
});

test('commands.md is what --help says', async () => {
  const program = new Command('protosift');
  for (const addCommand of commands) addCommand(program);
  const help = program.createHelp();
  const all = program.commands.flatMap((command) => (command.commands.length > 0 ? command.commands : command));
  const plain = (text) => text.replaceAll('"', '').replaceAll('*', '\\*');
  const itemOf = (option) => `- ${code(option.flags)}: ${plain(help.optionDescription(option))}`;
  // Those of a dataset are described with the study's keys.
  const isForReading = (option) => option.attributeName() in readOptionsShape;
  const optionsOf = ({ options }) => options.filter((option) => !isForReading(option));
  const items = all.flatMap(optionsOf).map(itemOf);
  const shared = new Set(items.filter((item, index) => items.indexOf(item) < index));

  const sections = all.flatMap((command) => {
    const name = command.parent === program ? command.name() : `${command.parent.name()} ${command.name()}`;
    const described = command.registeredArguments.filter(({ description }) => description);
    const options = optionsOf(command);
    const reading = command.options.filter(isForReading).map(({ long }) => long);
    const some = reading.includes('--class') ? '' : ` ${code(reading.join(' '))}`;
    const own = options.map(itemOf).filter((item) => !shared.has(item));
    const others = options.filter((option) => shared.has(itemOf(option)));
    return [
      `## ${code(`${name} ${command.usage()}`.replace(' [options]', ''))}`,
      `${command.description().replace(/^./, (letter) => letter.toUpperCase())}.`,
      [
        ...described.map((argument) => `- ${code(argument.name())}: ${plain(help.argumentDescription(argument))}`),
        ...own,
      ].join('\n'),
      others.length > 0 && `[Shared](#shared-options): ${code(others.map(({ long }) => long).join(' '))}`,
      reading.length > 0 && `It takes the [read options](study-keys.md#datasets)${some}.`,
    ].filter(Boolean);
  });
  await expectPage('commands.md', [
    '# Commands',
    `Results go to standard output, and progress and logs to standard error (\`PROTOSIFT_LOG=json\` for JSON lines).
The exit status is 0 on success, 1 when results failed or are missing, and 2 for bad usage or input.`,
    ...sections,
    '## Shared options',
    [...shared].sort().join('\n'),
  ]);
});

/** A row for each key that has a meaning; nested keys are written with a dot. */
function keyRows({ properties = {} }, prefix = '') {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const { description, enum: choices = [], default: usual } = schema;
    const others = choices.filter((choice) => choice !== usual).join(', ');
    const values = [usual, others].filter((value) => value !== undefined && value !== '').join('; ');
    return [...(description ? [[prefix + key, values, description]] : []), ...keyRows(schema, `${key}.`)];
  });
}

test('study-keys.md is what the schema says', async () => {
  const rowsOf = (schema) => keyRows(z.toJSONSchema(schema, { io: 'input' }));
  const list = (...schemas) =>
    [...new Set(schemas.flatMap(rowsOf).map(([key, , meaning]) => `- ${code(key)}: ${meaning}`))].sort().join('\n');
  const most = (name) => STUDY_LIMITS[name].toLocaleString('en');
  await expectPage('study-keys.md', [
    '# Study keys',
    '[Studies](studies.md) has an example and the protocol. Only `datasets`, `selectors` and `classifiers` are required.',
    table('A dot stands for a nested key.', ['key', 'default; choices', 'meaning'], rowsOf(studySchema)),
    '## Datasets',
    'All but `path` and `name` are _read options_, which are also flags: `--group-column`, `--ignore id,notes`, `--no-header`. [Data](data.md) says more.',
    list(datasetEntrySchema),
    '## Selectors and classifiers',
    `An entry has a \`method\`, a \`label\` if you wish, and the [parameters, budgets or wrappers](methods.md) of that method.
A [plug-in](plugins.md) takes the keys below, and any other key is its parameter.`,
    list(...Object.values(pluginEntrySchemas)),
    '## Limits',
    table(
      'A study past one of these is refused.',
      ['what', 'at most'],
      [
        ['Bytes in the file', most('fileBytes')],
        ['Datasets; selectors; classifiers', ['datasets', 'selectors', 'classifiers'].map(most).join('; ')],
        ['Cells in a grid, or values in a range', most('gridCells')],
        ['Folds; repeats; levels of noise', ['folds', 'repeats', 'noiseLevels'].map(most).join('; ')],
        ['Results', most('results')],
      ],
    ),
  ]);
});
