import { expect, onTestFinished, test, vi } from 'vitest';
import { createProgress } from '../../cli/progress.ts';

test('the bar ends below what was logged meanwhile', () => {
  const { isTTY } = process.stderr;
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => {
    process.stderr.isTTY = isTTY;
    write.mockRestore();
  });
  process.stderr.isTTY = true;
  const progress = createProgress('study');
  process.stderr.write('a warning\n');
  progress.stop();
  const written = write.mock.calls.map(([text]) => text).join('');
  expect(written.lastIndexOf('\u001b7')).toBeGreaterThan(written.indexOf('a warning'));
});
