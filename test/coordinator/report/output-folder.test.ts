import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { prepareSweep } from '../../../api/sweep/sweep.ts';
import { replaceOutputs } from '../../../coordinator/report/output-folder.ts';
import { silentLog } from '../../../shared/log.ts';
import { scratchFolder } from '../../support/cli.ts';

const scratch = scratchFolder();
afterAll(scratch.remove);

function folderWith(name, files = {}) {
  const path = join(scratch.path, name);
  for (const inner of ['tables', 'store']) mkdirSync(join(path, inner), { recursive: true });
  const put = (more) => Object.entries(more).map(([file, text]) => writeFileSync(join(path, file), text));
  put(files);
  const write = (outputs) =>
    replaceOutputs(path, async (append) => {
      for (const [file, text] of Object.entries(outputs)) append(file, text);
      return [];
    });
  return { path, put, write, read: (file) => readFileSync(join(path, file), 'utf8') };
}
const version = (text) => ({ 'report.html': text, 'scores.csv': text, 'tables/ranks.tex': text });

test('edited outputs are all named at once, and nothing changes', async () => {
  const { write, put, read } = folderWith('edited');
  await write(version('1'));
  put({ 'scores.csv': 'mine', 'tables/ranks.tex': 'mine' });
  await expect(write(version('2'))).rejects.toThrow('edited: scores.csv, tables/ranks.tex.');
  expect(Object.keys(version('')).map(read)).toEqual(['1', 'mine', 'mine']);
});

test('an edited output that is no longer written stays, and an intact one goes', async () => {
  const { write, put, read, path } = folderWith('stale');
  await write(version('1'));
  put({ 'tables/ranks.tex': 'mine' });
  await write({ 'report.html': '2' });
  expect([read('tables/ranks.tex'), existsSync(join(path, 'scores.csv'))]).toEqual(['mine', false]);
});

test('a copy of the visible files is written again without complaint', async () => {
  const [original, copy] = [folderWith('original'), folderWith('copy')];
  await original.write(version('1'));
  for (const name of readdirSync(original.path).filter((entry) => !entry.startsWith('.')))
    cpSync(join(original.path, name), join(copy.path, name), { recursive: true });
  expect([await copy.write(version('2')), copy.read('scores.csv')]).toEqual([[], '2']);
});

test.each([true, false])(
  'outputs without hashes are set aside if they change (with their list: %s)',
  async (isListed) => {
    const files = { ...version('1'), 'tables/ranks.tex': 'mine', 'store/manifest.json': '{}', 'notes.txt': 'mine' };
    const { write, read, path } = folderWith(`unhashed-${isListed}`, {
      ...files,
      '.outputs': Object.keys(version('')).join('\n'),
    });
    if (!isListed) rmSync(join(path, '.outputs'));
    const [note] = await write(version('1'));
    const [aside] = note.match(/earlier-outputs-\w+/);
    expect(readdirSync(join(path, aside))).toEqual(['tables']);
    expect([`${aside}/tables/ranks.tex`, 'tables/ranks.tex', 'notes.txt'].map(read)).toEqual(['mine', '1', 'mine']);
    expect(await write(version('2'))).toEqual([]);
  },
);

test('a sweep finds every clash before any work, and none in files of other names', async () => {
  const study = { datasets: ['builtin:iris'], selectors: ['none'], classifiers: ['1nn'] };
  const { path, put } = folderWith('sweep', { 'tables/scores-mine.tex': '', 'data.csv': '' });
  await prepareSweep(study, { out: path }, silentLog);
  put({ 'scores.csv': '', 'tables/tests-1nn.tex': '' });
  await expect(prepareSweep(study, { out: path }, silentLog)).rejects.toThrow(': scores.csv, tables/tests-1nn.tex.');
});
