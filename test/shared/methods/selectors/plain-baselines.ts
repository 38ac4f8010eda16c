import { runClassifierWithScores } from '../../../../shared/methods/classifiers/classifier.ts';
import { naiveBayes } from '../../../../shared/methods/classifiers/naive-bayes.ts';
import { drawRows } from '../../../../shared/methods/selectors/budget.ts';
import { offspring } from '../../../../shared/methods/selectors/ssma.ts';
import { takeRows } from '../../../../shared/numeric/points.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const by = (list, key) => list.toSorted((a, b) => key(a) - key(b));
const without = (list, ...gone) => list.filter((row) => !gone.includes(row));

/** Each baseline as its definition reads. Lists of rows ascend, so a stable sort gives a tie to the lowest row. */
export function plainBaselines(train, { budget, random }) {
  const { rows, columns, x, y, classCount } = train;
  const T = Array.from({ length: rows }, (_, row) => row);
  const values = T.map((row) => [...x.subarray(row * columns, (row + 1) * columns)]);
  const distance = (a, b) => sum(a.map((value, column) => (value - b[column]) * (value - b[column])));
  const D = values.map((a) => values.map((b) => distance(a, b)));
  const classes = [...new Set(y)].sort().map((label) => T.filter((row) => y[row] === label));
  const rare = by(classes, (members) => members.length)[0];
  const others = classes.filter((members) => members !== rare);
  const nearest = (row, among, k) => by(by(without(among, row), Number), (other) => D[row][other]).slice(0, k);
  const errors = (kept) => T.filter((row) => y[nearest(row, kept, 1)[0]] !== y[row]).length;
  const toMean = (members) => {
    const mean = values[0].map((_, column) => sum(members.map((row) => values[row][column])) / members.length);
    return (row) => distance(values[row], mean);
  };
  const grown = (first, worth) =>
    classes.flatMap((members) => {
      const kept = by(members, first(members)).slice(0, 1);
      while (kept.length < budget.quotas[y[members[0]]]) {
        const toKept = (row) => Math.min(...kept.map((other) => D[row][other]));
        kept.push(by(without(members, ...kept), (row) => -worth(row, toKept, members))[0]);
      }
      return kept;
    });
  const fromEdge = (members) => (row) => -toMean(members)(row);

  return {
    'k-center': () => grown(fromEdge, (row, toKept) => toKept(row)),
    'facility-location': () =>
      grown(toMean, (row, toKept, members) => sum(members.map((other) => Math.max(0, toKept(other) - D[row][other])))),
    twinning: () =>
      classes.flatMap((members) => {
        const quota = budget.quotas[y[members[0]]];
        const usedAfter = (groups) => Math.floor((groups * members.length) / quota);
        let [left, row] = [members, by(members, fromEdge(members))[0]];
        return Array.from({ length: quota }, (_, done) => {
          const group = [row, ...nearest(row, left, usedAfter(done + 1) - usedAfter(done) - 1)];
          left = without(left, ...group);
          [row] = nearest(group.at(-1), left, 1);
          return group[0];
        });
      }),
    ldis: ({ k }) =>
      classes.flatMap((members) => {
        const density = (row) => -sum(members.map((other) => Math.sqrt(D[row][other]))) / members.length;
        return members.filter((row) => !nearest(row, members, k).some((other) => density(other) > density(row)));
      }),
    ncr({ k }) {
      const isWrong = (row) => {
        const votes = classes.map((members) => nearest(row, T, k).filter((other) => members.includes(other)).length);
        return !classes[votes.indexOf(Math.max(...votes))].includes(row);
      };
      const outvoting = rare.filter(isWrong).flatMap((row) => nearest(row, T, k));
      return T.filter((row) => rare.includes(row) || !(isWrong(row) || outvoting.includes(row)));
    },
    oss() {
      const condensed = others.flatMap((members) => {
        const seed = members[random.below(members.length)];
        return members.filter((row) => row === seed || nearest(row, [...rare, seed], 1)[0] !== seed);
      });
      const partner = (row) => nearest(row, [...rare, ...condensed], 1)[0];
      return [...rare, ...condensed.filter((row) => y[partner(row)] === y[row] || partner(partner(row)) !== row)];
    },
    async uncertainty() {
      const kept = [...drawRows(train, { quotas: budget.quotas.map((quota) => Math.ceil(quota / 5)) }, random)];
      const start = kept.length;
      for (let batch = 1; batch <= 10; batch++) {
        const problem = { train: takeRows(train, by(kept, Number)), unselected: train, test: train };
        const { scores } = await runClassifierWithScores(naiveBayes, problem, [{}], random);
        const margin = (row) => {
          const [top, second] = scores[0]
            .slice(row * classCount, (row + 1) * classCount)
            .sort()
            .reverse();
          return top - second;
        };
        const size = start + Math.ceil((batch * (budget.rows - start)) / 10);
        kept.push(...by(without(T, ...kept), margin).slice(0, size - kept.length));
      }
      return kept;
    },
    rmhc({ swaps }) {
      let kept = [...drawRows(train, budget, random)];
      for (let swap = 0; swap < swaps; swap++) {
        const slot = random.below(kept.length);
        const own = T.filter((row) => y[row] === y[kept[slot]]);
        const pool = kept.filter((row) => own.includes(row)).length > 1 ? T : own;
        if (without(pool, ...kept).length === 0) continue;
        let entering = kept[slot];
        while (kept.includes(entering)) entering = pool[random.below(pool.length)];
        if (errors(kept.with(slot, entering)) < errors(kept)) kept = kept.with(slot, entering);
      }
      return kept;
    },
    ssma({ evaluations }) {
      const scored = (kept) => ({ kept, errors: errors(kept), loss: errors(kept) + kept.length });
      const fittestFirst = (candidates) => by(candidates, ({ loss }) => loss).slice(0, 30);
      let population = fittestFirst(Array.from({ length: 30 }, () => scored(T.filter(() => random.below(2)))));
      let [spent, threshold] = [30 * rows, 0];
      const searched = (kept) => {
        for (let untried = kept.length; untried > 0 && kept.length > 1; ) {
          const slot = random.below(untried--);
          [kept[slot], kept[untried]] = [kept[untried], kept[slot]];
          const member = kept[untried];
          spent += T.filter((row) => nearest(row, kept, 1)[0] === member).length;
          if (errors(kept) - errors(without(kept, member)) >= threshold)
            return searched(kept.with(untried, kept.at(-1)).slice(0, -1));
        }
        return kept;
      };
      const parent = () => {
        const { kept } = population[Math.min(random.below(30), random.below(30))];
        return Uint8Array.from(T, (row) => Number(kept.includes(row)));
      };
      const history = { errors: [], sizes: [] };
      const hasStood = (list) => {
        const age = list.length - 1 - list.indexOf(Math.min(...list));
        return Number(age > 0 && age % 10 === 0);
      };
      while (spent < evaluations * rows) {
        const children = offspring(parent(), parent(), random).map((bits) => {
          const child = scored(T.filter((row) => bits[row]));
          spent += rows;
          return child.loss < population[29].loss || random.below(16) === 0 ? scored(searched(child.kept)) : child;
        });
        population = fittestFirst([...population, ...children]);
        history.errors.push(population[0].errors);
        history.sizes.push(population[0].kept.length);
        threshold += hasStood(history.errors) - hasStood(history.sizes);
      }
      return population[0].kept;
    },
  };
}
