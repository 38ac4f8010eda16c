import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { silentLog } from '../../../shared/log.ts';
import { Journal } from '../../../shared/store/journal.ts';
import { scratchFolder } from '../../support/cli.ts';

const folder = scratchFolder();
afterAll(folder.remove);
const result = (field) => ({ group: 'g', field, text: `{"kind":"timing","host":"żółw ${field}"}` });

async function written(name, fields) {
  const path = join(folder.path, name);
  const journal = new Journal(path, 'append', silentLog);
  for (const field of fields) await journal.write([result(field)]);
  journal.close();
  return path;
}

async function open(path, mode) {
  const warnings = [];
  const journal = new Journal(path, mode, { warn: (message) => warnings.push(message) });
  const [records] = await journal.read(['g']);
  journal.close();
  return { fields: [...records.keys()], records, warnings };
}

describe('the journal', () => {
  it('keeps every whole line, wherever the file was cut, and goes on from there', async () => {
    const path = await written('cut', ['a', 'b']);
    const bytes = readFileSync(path);
    for (let length = 0; length <= bytes.length; length++) {
      writeFileSync(path, bytes.subarray(0, length));
      const wholeLines = bytes.subarray(0, length).filter((byte) => byte === 10).length;
      await written('cut', ['c']);
      const { fields, records } = await open(path, 'read');
      expect(fields).toEqual([...['a', 'b'].slice(0, Math.max(0, wholeLines - 1)), 'c']);
      expect(records.get('c')).toBe(result('c').text);
    }
  });

  it('says that it dropped a torn tail, which a reader leaves alone', async () => {
    const path = await written('torn', ['a', 'b']);
    const torn = readFileSync(path).subarray(0, -5);
    writeFileSync(path, torn);
    expect(await open(path, 'read')).toMatchObject({ fields: ['a'], warnings: [] });
    expect(readFileSync(path)).toEqual(torn);
    expect((await open(path, 'append')).warnings).toEqual([expect.stringContaining('cut short')]);
  });

  it('ignores a damaged line and keeps those after it', async () => {
    const path = await written('damaged', ['a', 'b', 'c']);
    writeFileSync(path, readFileSync(path, 'utf8').replace('żółw b', 'żółw x'));
    expect(await open(path, 'append')).toMatchObject({
      fields: ['a', 'c'],
      warnings: [expect.stringContaining('1 damaged')],
    });
  });

  it('reads a line longer than its buffer', async () => {
    const long = 'x'.repeat(5_000_000);
    expect((await open(await written('long', ['a', long, 'c']), 'read')).fields.map((field) => field.length)).toEqual([
      1,
      long.length,
      1,
    ]);
  });

  it.each([
    ['protosift-journal 2\nnew things', /format 2, from a newer protosift/],
    ['my notes\n', /not written by protosift/],
  ])('refuses %j and changes nothing', async (content, message) => {
    const path = join(folder.path, 'foreign');
    writeFileSync(path, content);
    await expect(open(path, 'append')).rejects.toThrow(message);
    expect(readFileSync(path, 'utf8')).toBe(content);
  });
});
