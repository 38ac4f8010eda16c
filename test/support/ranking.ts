/** The mean of the precisions at which the rows of the set `wanted` stand in `order`. One that is absent counts as 0. */
export function averagePrecision(order, wanted) {
  let found = 0;
  let sum = 0;
  for (const [index, row] of order.entries()) if (wanted.has(row)) sum += ++found / (index + 1);
  return sum / wanted.size;
}
