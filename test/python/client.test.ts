import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { packageVersion } from '../../shared/package-files.ts';
import { dataFolder } from '../support/data-files.ts';
import { clientEnvironment, pythonWith } from '../support/python.ts';

const env = clientEnvironment(dataFolder().path);
const cwd = dataFolder().path;
const run = (python, ...args) => promisify(execFile)(python, args, { env, cwd });

describe.concurrent('the Python client', () => {
  const [withPandas, withImblearn] = [pythonWith('pandas'), pythonWith('pandas', 'imblearn')];

  it.skipIf(!withPandas)('passes its own tests', async () => {
    expect((await run(withPandas, join(import.meta.dirname, 'test_client.py'))).stderr).toMatch(/Ran [1-9].*\s+OK/);
  });

  it.skipIf(!withImblearn)("prints what the manual's example shows, with no warning", async () => {
    const [, code, stdout] = /```python\n(.*?)```\s+```text\n(.*?)```/s.exec(
      readFileSync('docs/guide/python.md', 'utf8'),
    );
    expect(await run(withImblearn, '-c', code)).toEqual({ stdout, stderr: '' });
  });

  it('has the version of the command', () => {
    expect(readFileSync('python/pyproject.toml', 'utf8')).toContain(`version = "${packageVersion()}"`);
  });
});
