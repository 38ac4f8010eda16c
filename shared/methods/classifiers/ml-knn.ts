import { loadMlKnn } from '../../classifier-packages.ts';
import { choice, integer } from '../parameters.ts';
import { elect, rowArrays } from './adapter.ts';
import { defineClassifier } from './classifier.ts';

/** How each distance takes in one more column. Euclidean distance stays squared, which keeps the order. */
const DISTANCES = {
  euclidean: (total: number, gap: number) => total + gap * gap,
  manhattan: (total: number, gap: number) => total + Math.abs(gap),
  chebyshev: (total: number, gap: number) => Math.max(total, Math.abs(gap)),
};

/** The column count is fixed here: the package passes rows with a label appended, and others with no length. */
function distanceOver(columns: number, name: keyof typeof DISTANCES): (a: number[], b: number[]) => number {
  const include = DISTANCES[name];
  return (a, b) => {
    let total = 0;
    for (let column = 0; column < columns; column++) total = include(total, a[column] - b[column]);
    return total;
  };
}

export const mlKnn = defineClassifier({
  name: 'ml-knn',
  version: 1,
  about: 'k nearest neighbours under a choice of distances, from the ml-knn package.',
  parameters: {
    k: integer({ about: 'The number of neighbours that vote.', default: 3, min: 1, grid: [1, 3, 5, 7, 9] }),
    distance: choice(['euclidean', 'manhattan', 'chebyshev'], { about: 'The distance.', default: 'euclidean' }),
  },
  scores: 'probabilities',
  cost: ({ rows, columns }, grid) => grid.length * rows * (1e-5 + 1e-9 * rows * columns),
  predict(train, test, grid, _random, scores) {
    const Knn = loadMlKnn();
    const trainRows = rowArrays(train);
    const testRows = rowArrays(test);
    return grid.map(({ k, distance }, cell) => {
      const { kdTree } = new Knn(trainRows, [...train.y], { distance: distanceOver(train.columns, distance) });
      const votes = testRows.map((row) => kdTree.nearest(row, k).map(([neighbour]) => neighbour[train.columns]));
      return elect(votes, train.classCount, scores?.[cell]);
    });
  },
});
