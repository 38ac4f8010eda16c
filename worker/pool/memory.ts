// How much of a run fits in this machine's memory, judged by the sizes of its datasets before any work.
import { totalmem } from 'node:os';
import { INNER_FOLDS } from '../../shared/data/folds.ts';
import { InputError } from '../../shared/errors.ts';
import { classifiers } from '../../shared/methods/classifiers/registry.ts';
import { MOST_KERNEL_BYTES } from '../../shared/numeric/kernels/arena.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { type DatasetSpec, isNoSelection } from '../../shared/study/manifest.ts';
import { HELD_FOLD_BYTES } from '../evaluation/fold.ts';

/** Beside what a thread holds: reduced sets, the kernels' own copies, and garbage. */
const WORKING_COPIES = 2.5;
const USABLE_SHARE = 0.85;

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`;
const bytesOfCopy = ({ rows, columns }: DatasetSpec): number => Float64Array.BYTES_PER_ELEMENT * rows * columns;

function describe({ name, rows, columns }: DatasetSpec): string {
  return `${name} (${rows.toLocaleString('en-US')} rows x ${columns.toLocaleString('en-US')} encoded columns)`;
}

/** Rounded down to two digits. */
function rowsWithin({ rows }: DatasetSpec, share: number): string {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(rows * share)) - 1);
  return `${(Math.floor((rows * share) / unit) * unit).toLocaleString('en-US')} rows`;
}

/** A kernel's memory is bounded on any machine. Only where nothing is selected are its rows known beforehand. */
export function checkKernelsFit({ manifest, steps }: RunLayout): void {
  for (const step of steps) {
    if (step.kind !== 'score' || !isNoSelection(step.spec)) continue;
    const { method, label, plugin } = manifest.classifiers[step.classifier];
    const kernelBytes = plugin ? undefined : classifiers.find(({ name }) => name === method)?.kernelBytes;
    for (const dataset of manifest.datasets.filter(({ split, readyMadeFolds }) => !split && !readyMadeFolds)) {
      const { rows, columns, classes, folds } = dataset;
      const shape = { rows: Math.floor(rows - rows / folds), columns, classes: classes.length };
      const bytes = kernelBytes?.(shape, Math.floor(rows / folds)) ?? 0;
      if (bytes <= MOST_KERNEL_BYTES) continue;
      throw new InputError(
        `${label} on ${describe(dataset)} needs ${gigabytes(bytes)}, and can use ${gigabytes(MOST_KERNEL_BYTES)}; ` +
          `about ${rowsWithin(dataset, (USABLE_SHARE * MOST_KERNEL_BYTES) / bytes)} would fit`,
      );
    }
  }
}

/** At least 1. It throws where the encoded folds alone are more than the machine has. */
export function threadsThatFit({ manifest, steps }: RunLayout): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const largest = manifest.datasets.reduce((a, b) => (bytesOfCopy(b) > bytesOfCopy(a) ? b : a));
  const isNested = steps.some((step) => 'hasInner' in step && step.hasInner);
  // Each inner fold encodes all training rows afresh.
  const trainShare = 1 - 1 / Math.max(largest.folds, 2);
  const heldFolds = trainShare * bytesOfCopy(largest) > HELD_FOLD_BYTES ? 1 : INNER_FOLDS;
  const copies = 1 + (isNested ? heldFolds * trainShare : 0);
  const tableBytes = Float64Array.BYTES_PER_ELEMENT * largest.rows * largest.attributes;
  const threadBytes = (copies + WORKING_COPIES) * bytesOfCopy(largest);
  if (tableBytes + copies * bytesOfCopy(largest) <= memory)
    return Math.max(1, Math.floor((USABLE_SHARE * memory - tableBytes) / threadBytes));
  const fitsUntuned = isNested && tableBytes + (1 + WORKING_COPIES) * bytesOfCopy(largest) <= memory;
  throw new InputError(
    `${describe(largest)} needs about ${gigabytes(tableBytes + threadBytes)} of memory on one thread, and the machine has ` +
      `${gigabytes(memory)}; about ${rowsWithin(largest, (USABLE_SHARE * memory) / (tableBytes + threadBytes))} would fit` +
      (fitsUntuned ? ', or all of them if nothing is tuned' : ''),
  );
}
