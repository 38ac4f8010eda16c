import { InputError } from '../../errors.ts';
import { Centres } from '../../numeric/centres/centres.ts';
import { NO_CENTRE, Winners } from '../../numeric/centres/winners.ts';
import { type LabelledPoints, takeRows } from '../../numeric/points.ts';
import type { Citation, Shape } from '../method.ts';
import { integer, number, type ValuesOf } from '../parameters.ts';
import { drawRows, keep } from './budget.ts';
import { defineSelector, type SelectionContext } from './selector.ts';

const parameters = {
  keep,
  epochs: integer({ about: 'The number of passes over the rows.', default: 50, min: 1 }),
  rate: number({ about: 'The step in the first epoch.', default: 0.02, above: 0, max: 1 }),
};
type LvqParams = ValuesOf<typeof parameters>;

/**
 * Makes the function that presents one row to the prototypes. No rule moves anything for a row that a prototype
 * coincides with, so each skips that search, which among many duplicates would be long.
 */
export type Rule<Params> = (prototypes: Centres, params: Params) => (row: number, epoch: number) => void;

/** A negative gain moves the prototype away from the row. */
export function move(prototypes: Centres, prototype: number, row: number, gain: number): void {
  const { data } = prototypes;
  const { x } = prototypes.points;
  const from = row * data.columns;
  const to = prototype * data.columns;
  for (let column = 0; column < data.columns; column++) {
    x[to + column] += gain * (data.x[from + column] - x[to + column]);
  }
  prototypes.moved(prototype);
}

/** Kohonen's update, whose step falls in a straight line: towards a row of the prototype's class, away from others. */
function attractOrRepel(prototypes: Centres, prototype: number, row: number, epoch: number, params: LvqParams): void {
  const step = (params.rate * (params.epochs - epoch)) / params.epochs;
  move(prototypes, prototype, row, prototypes.points.y[prototype] === prototypes.data.y[row] ? step : -step);
}

export const lvq1Rule: Rule<LvqParams> = (prototypes, params) => {
  const nearest = new Winners(prototypes, 1, 'all');
  return (row, epoch) => {
    nearest.recall(row);
    if (nearest.firstDistance === 0) return;
    nearest.search(row);
    attractOrRepel(prototypes, nearest.first, row, epoch, params);
  };
};

export const lvq21Rule: Rule<LvqParams & { window: number }> = (prototypes, params) => {
  const nearest = new Winners(prototypes, 2, 'all');
  const { window } = params;
  const { y } = prototypes.points;
  return (row, epoch) => {
    nearest.recall(row);
    if (nearest.firstDistance === 0) return;
    nearest.search(row);
    const { first, second, firstDistance, secondDistance } = nearest;
    const label = prototypes.data.y[row];
    if (second === NO_CENTRE || (y[first] === label) === (y[second] === label)) return;
    if (Math.sqrt(firstDistance) <= (Math.sqrt(secondDistance) * (1 - window)) / (1 + window)) return;
    attractOrRepel(prototypes, first, row, epoch, params);
    attractOrRepel(prototypes, second, row, epoch, params);
  };
};

/** With plain distances, as in infoSel. Sato and Yamada's squared ones take huge steps in dense data. */
export const glvqRule: Rule<LvqParams> = (prototypes, { epochs, rate }) => {
  const friend = new Winners(prototypes, 1, 'own class');
  const enemy = new Winners(prototypes, 1, 'other classes');
  return (row, epoch) => {
    friend.recall(row);
    if (friend.firstDistance === 0) return;
    enemy.recall(row);
    if (enemy.firstDistance === 0) return;
    friend.search(row);
    enemy.search(row);
    const toFriend = Math.sqrt(friend.firstDistance);
    const toEnemy = Math.sqrt(enemy.firstDistance);
    const sum = toFriend + toEnemy;
    if (toFriend === 0 || toEnemy === 0 || sum === Infinity) return;
    const step = rate / (1 + epoch * rate);
    const steepness = 1 + (9 * epoch) / epochs;
    const loss = 1 / (1 + Math.exp((-steepness * (toFriend - toEnemy)) / sum));
    const gain = (2 * step * steepness * loss * (1 - loss)) / (sum * sum);
    move(prototypes, friend.first, row, gain * toEnemy);
    move(prototypes, enemy.first, row, -gain * toFriend);
  };
};

export function learnPrototypes<Params extends LvqParams>(
  prototypes: Centres,
  rule: Rule<Params>,
  params: Params,
  progress?: SelectionContext['progress'],
): LabelledPoints {
  const present = rule(prototypes, params);
  for (let epoch = 0; epoch < params.epochs; epoch++) {
    for (let row = 0; row < prototypes.data.rows; row++) present(row, epoch);
    // Where most rows repel their nearest prototype, its distance grows exponentially.
    if (!Number.isFinite(squaredLength(prototypes.points.x))) {
      throw new InputError('The LVQ prototypes diverged; lower "rate" or "epochs", or raise "keep".');
    }
    prototypes.endPass();
    progress?.((epoch + 1) / params.epochs);
  }
  return prototypes.snapshot();
}

function squaredLength(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] * values[index];
  return sum;
}

function selectBy<Params extends LvqParams>(rule: Rule<Params>) {
  return (train: LabelledPoints, params: Params, { budget, random, progress }: SelectionContext): LabelledPoints => {
    const start = takeRows(train, drawRows(train, budget, random));
    using centres = new Centres(train, start);
    return learnPrototypes(centres, rule, params, progress);
  };
}

function cost({ rows, columns }: Shape, params: LvqParams): number {
  return 1e-9 * params.epochs * rows * (120 + columns * (8 + 0.002 * params.keep * rows));
}

const kohonen: Citation = {
  authors: 'Kohonen, T.',
  year: 1990,
  title: 'The self-organizing map',
  venue: 'Proceedings of the IEEE 78(9), 1464-1480',
};

export const lvq1 = defineSelector({
  name: 'lvq1',
  version: 1,
  family: 'prototypes',
  returns: 'prototypes',
  budget: 'proportional',
  about: 'Each row pulls its nearest prototype closer if their classes agree, and pushes it away if not.',
  citation: kohonen,
  parameters,
  cost,
  select: selectBy(lvq1Rule),
});

export const lvq21 = defineSelector({
  name: 'lvq2.1',
  version: 1,
  family: 'prototypes',
  returns: 'prototypes',
  budget: 'proportional',
  about: 'Each row near a class border moves the two prototypes that form it.',
  citation: kohonen,
  parameters: {
    ...parameters,
    window: number({ about: 'The relative width of the zone around a border.', default: 0.2, above: 0, max: 1 }),
  },
  cost: (shape, params) => cost(shape, params),
  select: selectBy(lvq21Rule),
});

export const glvq = defineSelector({
  name: 'glvq',
  version: 1,
  family: 'prototypes',
  returns: 'prototypes',
  budget: 'proportional',
  about: 'Moves prototypes down the gradient of a smooth count of errors.',
  citation: {
    authors: 'Sato, A. and Yamada, K.',
    year: 1996,
    title: 'Generalized learning vector quantization',
    venue: 'Advances in Neural Information Processing Systems 8 (NIPS 1995), 423-429',
  },
  parameters,
  cost: (shape, params) => 2 * cost(shape, params),
  select: selectBy(glvqRule),
});
