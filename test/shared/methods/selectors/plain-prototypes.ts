// The definitions of k-means and LVQ, with no short cuts. Rows and prototypes are { at: coordinates, label }.

const squared = (a, b) => a.at.reduce((sum, value, column) => sum + (value - b.at[column]) * (value - b.at[column]), 0);
const distance = (a, b) => Math.sqrt(squared(a, b));
const byDistance = (row, prototypes) => prototypes.toSorted((a, b) => squared(row, a) - squared(row, b));

function move(prototype, row, gain) {
  prototype.at = prototype.at.map((value, column) => value + gain * (row.at[column] - value));
}

const plainRules = {
  lvq1(row, [nearest], epoch, { rate, epochs }) {
    const step = (rate * (epochs - epoch)) / epochs;
    move(nearest, row, nearest.label === row.label ? step : -step);
  },
  'lvq2.1'(row, [first, second], epoch, params) {
    if (!second || [first, second].filter(({ label }) => label === row.label).length !== 1) return;
    if (distance(row, first) > (distance(row, second) * (1 - params.window)) / (1 + params.window)) {
      for (const prototype of [first, second]) plainRules.lvq1(row, [prototype], epoch, params);
    }
  },
  glvq(row, prototypes, epoch, { rate, epochs }) {
    const friend = prototypes.find(({ label }) => label === row.label);
    const enemy = prototypes.find(({ label }) => label !== row.label);
    if (!friend || !enemy) return;
    const [plus, minus] = [distance(row, friend), distance(row, enemy)];
    const sum = plus + minus;
    if (sum === 0) return;
    const steepness = 1 + (9 * epoch) / epochs;
    const loss = 1 / (1 + Math.exp((-steepness * (plus - minus)) / sum));
    const gain = (2 * (rate / (1 + epoch * rate)) * steepness * loss * (1 - loss)) / (sum * sum);
    move(friend, row, gain * minus);
    move(enemy, row, -gain * plus);
  },
};

export function plainLvq(name, rows, start, params) {
  const prototypes = start.map((row) => ({ ...rows[row] }));
  for (let epoch = 0; epoch < params.epochs; epoch++) {
    for (const row of rows) plainRules[name](row, byDistance(row, prototypes), epoch, params);
  }
  return prototypes;
}

/** Once a class has settled, further iterations leave it as it is. */
export function plainKMeans(rows, start, iterations) {
  const centres = start.map((row) => ({ ...rows[row] }));
  for (let iteration = 0; iteration < iterations; iteration++) {
    const assigned = rows.map(
      (row) =>
        byDistance(
          row,
          centres.filter(({ label }) => label === row.label),
        )[0],
    );
    for (const centre of new Set(assigned)) {
      const members = rows.filter((_, row) => assigned[row] === centre);
      centre.at = members[0].at.map(
        (origin, column) => origin + members.reduce((sum, { at }) => sum + (at[column] - origin), 0) / members.length,
      );
    }
  }
  return centres;
}
