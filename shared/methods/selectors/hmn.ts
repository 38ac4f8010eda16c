import { type Arrows, arrowsOf, arrowsWithin, isReached } from '../../numeric/neighbours/arrows.ts';
import { openEndedStage } from '../../numeric/neighbours/progress.ts';
import { errorsUnder } from '../../numeric/neighbours/vote.ts';
import { allRows, classSizes, type LabelledPoints, presentClasses } from '../../numeric/points.ts';
import type { Citation } from '../method.ts';
import { choice, number, type ValuesOf } from '../parameters.ts';
import { searches } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

const citation: Citation = {
  authors: 'Marchiori, E.',
  year: 2008,
  title: 'Hit miss networks with applications to instance selection',
  venue: 'Journal of Machine Learning Research 9',
};

const parameters = {
  rule: choice(['plain', 'weighted'], {
    about: '`weighted` weighs hits and misses by class size, as published; `plain` counts them as they are.',
    default: 'plain',
  }),
  epsilon: number({ about: 'Added to the misses, so that a row no arrow reaches is removed.', default: 0.1, min: 0 }),
};

/** A class left with fewer rows than this sets off the rescue of reached rows. */
const FEWEST_ROWS = 4;

/** The members that survive one pass. */
function edit(
  train: LabelledPoints,
  members: Int32Array,
  arrows: Arrows,
  { rule, epsilon }: ValuesOf<typeof parameters>,
): Int32Array {
  const { y, classCount } = train;
  const { hits, misses } = arrows;
  const isPlain = rule === 'plain';
  const classes = presentClasses(y, classCount);
  const sizesOf = (rows: Int32Array): Int32Array =>
    classSizes(
      rows.map((row) => y[row]),
      classCount,
    );
  const sizes = sizesOf(members);
  const isMarked = (row: number): boolean => {
    if (isPlain) return misses[row] + epsilon > hits[row];
    const share = sizes[y[row]] / members.length;
    return share * misses[row] + epsilon > (1 - share) * hits[row];
  };
  const unmarked = sizesOf(members.filter((row) => !isMarked(row)));
  const anyClassIsShort = classes.some((label) => unmarked[label] < FEWEST_ROWS);

  return members.filter((row) => {
    if (!isMarked(row)) return true;
    const isShort = isPlain ? anyClassIsShort : unmarked[y[row]] < FEWEST_ROWS;
    const hasFewMisses = classes.length > 3 && misses[row] < Math.floor(classes.length / 2);
    if (isReached(arrows, row) && (isShort || hasFewMisses)) return true;
    const quarter = sizes[y[row]] / 4;
    return hits[row] >= (isPlain ? quarter : Math.floor(quarter));
  });
}

export const hmnE = defineSelector({
  name: 'hmn-e',
  version: 1,
  family: 'hybrid',
  about: 'Hit and miss network editing: removes the rows that other classes point at as much as their own.',
  citation,
  parameters,
  cost: searches(1.5),
  select: (train, params, { progress }) => edit(train, allRows(train.rows), arrowsOf(train, progress), params),
});

export const hmnEi = defineSelector({
  name: 'hmn-ei',
  version: 1,
  family: 'hybrid',
  about: 'Repeats HMN-E while the leave-one-out error of 1-NN holds.',
  citation,
  parameters,
  cost: searches(3),
  select(train, params, { progress }) {
    const rows = allRows(train.rows);
    let arrows = arrowsOf(train, openEndedStage(progress, 0));
    let members = edit(train, rows, arrows, params);
    let limit = errorsUnder(train, params.rule === 'plain' ? rows : members);
    for (let pass = 1; ; pass++) {
      arrows = arrowsWithin(train, members, arrows, openEndedStage(progress, pass));
      const candidate = edit(train, members, arrows, params);
      if (candidate.length === 0 || candidate.length === members.length) return members;
      const errors = errorsUnder(train, candidate);
      if (errors > limit) return members;
      members = candidate;
      if (params.rule === 'weighted') limit = errors;
    }
  },
});
