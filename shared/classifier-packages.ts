import { createRequire } from 'node:module';

// The packages behind the adapter classifiers, loaded on first use. The types cover what the adapters call.

const require = createRequire(import.meta.url);

interface Libsvm {
  KERNEL_TYPES: Record<string, string>;
  new (
    options: Record<string, string | number | boolean>,
  ): {
    train(rows: number[][], labels: number[]): void;
    predict(rows: number[][]): number[];
    /** The training rows that are support vectors, in the order of the model's text. */
    getSVIndices(): number[];
    serializeModel(): string;
    free(): void;
  };
}

/** Each training row is stored with its label appended. */
type MlKnn = new (
  rows: number[][],
  labels: number[],
  options: { distance(a: number[], b: number[]): number },
) => { kdTree: { nearest(row: number[], k: number): [labelledRow: number[], distance: number][] } };

type MlRandomForest = new (
  options: object,
) => {
  train(rows: number[][], labels: number[]): void;
  /** For each row, the vote of each tree. */
  predictionValues(rows: number[][]): { getRow(row: number): number[] };
};

/**
 * While loading, libsvm-js binds `console.warn`, through which it later complains that it cannot fetch its own file,
 * and adds a listener that ends the process on any unhandled rejection.
 */
export function loadLibsvm(): Promise<Libsvm> {
  const { warn } = console;
  const listeners = process.listeners('unhandledRejection');
  console.warn = () => undefined;
  try {
    return require('libsvm-js');
  } finally {
    console.warn = warn;
    for (const listener of process.listeners('unhandledRejection')) {
      if (!listeners.includes(listener)) process.off('unhandledRejection', listener);
    }
  }
}

export function loadMlKnn(): MlKnn {
  return require('ml-knn');
}

export function loadMlRandomForest(): MlRandomForest {
  return require('ml-random-forest').RandomForestClassifier;
}
