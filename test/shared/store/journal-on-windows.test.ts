import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { silentLog } from '../../../shared/log.ts';
import { Journal } from '../../../shared/store/journal.ts';
import { scratchFolder } from '../../support/cli.ts';

// As libuv does on Windows, for the journal's handle.
vi.mock('node:fs', async (original) => ({
  ...(await original()),
  ftruncateSync() {
    throw new Error('EPERM: operation not permitted, ftruncate');
  },
}));

it('begins a journal and drops a torn line where a handle that appends cannot truncate', async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const path = join(folder.path, 'journal');
  for (const field of ['first', 'second']) {
    const journal = new Journal(path, 'append', silentLog);
    await journal.write([{ group: 'g', field, text: '{}' }]);
    journal.close();
    appendFileSync(path, 'torn');
  }
  const journal = new Journal(path, 'read', silentLog);
  expect([...(await journal.read(['g']))[0].keys()]).toEqual(['first', 'second']);
  journal.close();
});
