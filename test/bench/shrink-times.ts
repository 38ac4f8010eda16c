import { freshPath, keelFile, printTable, timeCli } from './measure.ts';

/** The command with its defaults, and with nothing stored. */
export function shrinkTimes() {
  const rows = ['phoneme', 'shuttle'].map((dataset) => {
    process.env.PROTOSIFT_CACHE_DIR = freshPath('cache');
    const { stdout, ...usage } = timeCli('shrink', keelFile(dataset), '--json', '--threads', '2');
    return { dataset, kept: `${JSON.parse(stdout).rows.length}`, ...usage };
  });
  delete process.env.PROTOSIFT_CACHE_DIR;
  printTable('shrink, on 2 threads', rows);
}
