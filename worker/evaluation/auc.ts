/** How many values of the ascending list are below `value`, with those equal to it counted as half. */
function midRank(sorted: Float64Array, value: number): number {
  const firstNot = (isBefore: (other: number) => boolean): number => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (isBefore(sorted[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return (firstNot((other) => other < value) + firstNot((other) => other <= value)) / 2;
}

/** The chance that a row of the class scores higher for it than a row of another does. Both kinds must occur. */
export function areaUnderCurve(scores: Float64Array, y: Int32Array, label: number): number {
  const classCount = scores.length / y.length;
  const own: number[] = [];
  const others: number[] = [];
  for (let row = 0; row < y.length; row++) {
    const score = scores[row * classCount + label];
    if (Number.isNaN(score)) throw new Error('The classifier gave a class score that is not a number.');
    (y[row] === label ? own : others).push(score);
  }
  const sorted = Float64Array.from(others).sort();
  return own.reduce((wins, score) => wins + midRank(sorted, score), 0) / (own.length * others.length);
}
