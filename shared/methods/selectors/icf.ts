import { enemiesWithin } from '../../numeric/neighbours/enemies.ts';
import { countLocalSets } from '../../numeric/neighbours/local-sets.ts';
import { openEndedStage } from '../../numeric/neighbours/progress.ts';
import { editedRows } from './enn.ts';
import { searches, votingNeighbours } from './neighbour-based.ts';
import { defineSelector } from './selector.ts';

export const icf = defineSelector({
  name: 'icf',
  version: 1,
  family: 'hybrid',
  about: 'Iterative case filtering: after ENN, keeps removing the rows that reach more rows than they cover.',
  citation: {
    authors: 'Brighton, H. and Mellish, C.',
    year: 2002,
    title: 'Advances in instance selection for instance-based learning algorithms',
    venue: 'Data Mining and Knowledge Discovery 6(2), 153-172',
  },
  parameters: { k: votingNeighbours },
  neighbours: ({ k }) => k,
  cost: searches(3),
  select(train, { k }, { progress }) {
    let members = editedRows(train, k, openEndedStage(progress, 0));
    let enemies = enemiesWithin(train, members);
    for (let round = 1; ; round++) {
      const { reach, cover } = countLocalSets(train, members, enemies, openEndedStage(progress, round));
      const kept = members.filter((row) => reach[row] <= cover[row]);
      if (kept.length === members.length) return kept;
      members = kept;
      enemies = enemiesWithin(train, members, enemies);
    }
  },
});
