import { oneAgainstOneScore } from '../../numeric/class-scores.ts';

/**
 * libsvm-js gives no decision values, so they are worked out from the text of its model, whose classes must be in
 * ascending order. `kernelRow` gives the kernel's value between a test row and each support vector.
 */
export function scoreByModel(modelText: string, kernelRow: (row: number) => number[], scores: Float64Array): void {
  const lines = modelText.trim().split('\n');
  const field = (name: string): number[] =>
    lines.flatMap((line) => (line.startsWith(`${name} `) ? line.split(' ').slice(1).map(Number) : []));
  const offsets = field('rho');
  const supportClasses = field('nr_sv').flatMap((count, label) => new Array<number>(count).fill(label));
  const [classCount] = field('nr_class');
  // A support vector's line begins with its weight against each other class.
  const weights = lines.slice(lines.indexOf('SV') + 1).map((line) => line.split(' ', classCount - 1).map(Number));

  for (let row = 0; row < scores.length / classCount; row++) {
    const kernelValues = kernelRow(row);
    const terms = Array.from({ length: classCount }, () => new Float64Array(classCount - 1));
    supportClasses.forEach((label, support) => {
      for (const [other, weight] of weights[support].entries()) terms[label][other] += weight * kernelValues[support];
    });
    const votes = new Int32Array(classCount);
    const sums = new Float64Array(classCount);
    for (let first = 0, pair = 0; first < classCount; first++) {
      for (let second = first + 1; second < classCount; second++) {
        const decision = terms[first][second - 1] + terms[second][first] - offsets[pair++];
        votes[decision > 0 ? first : second]++;
        sums[first] += decision;
        sums[second] -= decision;
      }
    }
    scores.set(
      sums.map((sum, label) => oneAgainstOneScore(votes[label], sum, classCount)),
      row * classCount,
    );
  }
}
