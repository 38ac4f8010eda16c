import { Centres } from '../../numeric/centres/centres.ts';
import { Winners } from '../../numeric/centres/winners.ts';
import { allRows, joinPoints, type LabelledPoints, takeRows } from '../../numeric/points.ts';
import { type Random, randomStream } from '../../numeric/random.ts';
import { type Budget, drawRows } from './budget.ts';
import { distil } from './guided-distillation.ts';
import { growGuided } from './guided-growth.ts';
import { Student } from './guided-student.ts';
import type { Validation } from './guided-teacher.ts';
import { clusterClasses } from './k-means.ts';
import { learnPrototypes, move, type Rule } from './lvq.ts';
import { rankInOrder } from './ranking.ts';
import type { Guide } from './selector.ts';

const LVQ = { keep: 1, epochs: 3, steepness: 10, rates: [0.02, 0.15] };
/** The synthetic rows on which the student is judged. */
const HELD_OUT = { share: 0.25, most: 4000 };

interface Constructions {
  synthetic: Validation;
  /** By the classes' quotas. */
  sets: Map<string, LabelledPoints[]>;
}

/** What depends on no classifier is shared by them all. By training set, and then by seed. */
const constructed = new WeakMap<LabelledPoints, Map<number, Constructions>>();

/** Sato and Yamada's rule on squared distances, with a step that is free of their scale. */
const borderRule: Rule<{ epochs: number; rate: number }> = (prototypes, { epochs, rate }) => {
  const friend = new Winners(prototypes, 1, 'own class');
  const enemy = new Winners(prototypes, 1, 'other classes');
  return (row, epoch) => {
    for (const nearest of [friend, enemy]) {
      nearest.recall(row);
      nearest.search(row);
    }
    const sum = friend.firstDistance + enemy.firstDistance;
    if (!(sum > 0 && sum < Infinity)) return;
    const loss = 1 / (1 + Math.exp((LVQ.steepness * (enemy.firstDistance - friend.firstDistance)) / sum));
    const gain = 8 * rate * (1 - (epoch + row / prototypes.data.rows) / epochs) * loss * (1 - loss);
    move(prototypes, friend.first, row, (gain * enemy.firstDistance) / sum);
    move(prototypes, enemy.first, row, (-gain * friend.firstDistance) / sum);
  };
};

function rowRange(synthetic: Validation, start: number, end: number): Validation {
  const { classCount, rewards } = synthetic;
  const points = takeRows(synthetic, allRows(synthetic.rows).subarray(start, end));
  return { ...points, rewards: rewards.subarray(start * classCount, end * classCount) };
}

/** The centres of the real rows' clusters, those of real and synthetic rows together, and the latter after LVQ. */
function construct(train: LabelledPoints, examples: LabelledPoints, budget: Budget, random: Random): LabelledPoints[] {
  const starts = [drawRows(train, budget, random)];
  const centres = clusterClasses(joinPoints([train, examples]), starts, 5);
  const moved = LVQ.rates.map((rate) => {
    using prototypes = new Centres(examples, centres);
    return learnPrototypes(prototypes, borderRule, { ...LVQ, rate });
  });
  return [clusterClasses(train, starts, 20), centres, ...moved];
}

/** Of several constructed sets and the ranking's own, the one that serves the student best on unused synthetic rows. */
export async function guidedPrototypes(
  train: LabelledPoints,
  budget: Budget,
  guide: Guide,
  random: Random,
): Promise<LabelledPoints> {
  const seed = random.seed();
  const bySeed = constructed.get(train) ?? new Map<number, Constructions>();
  const shared = bySeed.get(seed) ?? {
    synthetic: await distil(train, randomStream({ seed }, 'data')),
    sets: new Map(),
  };
  constructed.set(train, bySeed.set(seed, shared));

  const { synthetic } = shared;
  const heldOut = Math.min(HELD_OUT.most, Math.ceil(HELD_OUT.share * synthetic.rows));
  const key = budget.quotas.join();
  const sets =
    shared.sets.get(key) ??
    construct(train, rowRange(synthetic, heldOut, synthetic.rows), budget, randomStream({ seed }, 'selection'));
  shared.sets.set(key, sets);

  const rows = await rankInOrder(train, growGuided(train, guide, random)).cut(budget);
  const candidates = [takeRows(train, rows), ...sets];
  const { set } = await new Student(guide, random).bestOf(candidates, rowRange(synthetic, 0, heldOut));
  return candidates[set];
}
