import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pythonWith } from '../support/python.ts';
import { throughLibrary } from './commands.ts';
import { freshPath, median, printTable, timeProcess } from './measure.ts';

const WRITE = `
import os, sys, numpy as np, pandas as pd
os.chdir(sys.argv[1])
random = np.random.default_rng(1)
def labelled(rows, columns, dtype=np.float64):
    return random.normal(size=(rows, columns)).astype(dtype), random.integers(0, 10, rows)
X, y = labelled(620_000, 20)
frame = pd.DataFrame(X).add_prefix('x').assign(label=y)
frame.to_parquet('doubles-snappy.parquet')
frame.to_parquet('doubles-zstd.parquet', compression='zstd')
X, y = labelled(32_000, 768, np.float32)
pd.DataFrame({'embedding': list(X), 'label': y}).to_parquet('embeddings.parquet')
X, y = labelled(3_000_000, 8)
words = {f'w{i}': np.array(list('abcdefgh'))[random.integers(0, 8, len(y))] for i in range(3)}
pd.DataFrame(X[:, :3]).add_prefix('x').join(pd.DataFrame((X[:, 3:] * 500).astype(int)).add_prefix('n')).assign(**words, label=y).to_parquet('mixed.parquet')
for rows, columns, dtype in [(100_000, 20, np.float64), (5_000_000, 8, np.float64), (60_000, 784, np.float32)]:
    X, y = labelled(rows, columns, dtype)
    np.savez(f'{rows}x{columns}.npz', X=X, y=y)
`;

const READ = `
import sys, time, numpy as np, pyarrow.dataset, pyarrow.parquet as pq
start = time.time()
pq.read_table(sys.argv[1]) if sys.argv[1].endswith('.parquet') else dict(np.load(sys.argv[1]))
print(time.time() - start)`;

/** Each side reads in a new process, with its code loaded. */
export function formats() {
  const python = pythonWith('pyarrow', 'pandas');
  if (!python) return console.log('\nThe formats need a PROTOSIFT_PYTHON with PyArrow and pandas.');
  const folder = freshPath('formats');
  mkdirSync(folder);
  timeProcess(python, ['-c', WRITE, folder]);
  const rows = readdirSync(folder).map((name) => {
    const file = join(folder, name);
    const tiny = join(
      import.meta.dirname,
      '../coordinator/datasets/fixtures/typed',
      name.endsWith('.npz') ? 'matrix.npz' : 'frame-zstd.parquet',
    );
    const loading = (path) => `await protosift.loadDataset(${JSON.stringify(path)})`;
    const own = median(3, () => throughLibrary(loading(tiny), loading(file)));
    const peer = median(3, () => ({ seconds: Number(timeProcess(python, ['-c', READ, file]).stdout) }));
    return {
      file: name,
      MB: statSync(file).size / 1e6,
      'protosift, s': own.seconds,
      'PyArrow or NumPy, s': peer.seconds,
      ratio: own.seconds / peer.seconds,
      'peak MB': own.megabytes,
    };
  });
  printTable('Typed formats', rows);
}
