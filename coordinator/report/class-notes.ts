import { counted, quoted } from '../../shared/wording.ts';
import type { Analysis } from '../analysis/analyse.ts';
import { type LostClass, MUCH_RECALL } from '../analysis/lost-classes.ts';
import type { TextTable } from './document.ts';
import { type Lister, percent, points } from './format.ts';

const MAX_NOTES = 6;
const MAX_ROWS = 1000;

/** To follow the selector's name: `empties the class "fraud" of payments in 3 folds` */
export function describeLoss(loss: LostClass): string {
  const subject = `the class ${quoted(loss.class)} of ${loss.dataset}`;
  switch (loss.kind) {
    case 'emptied':
      return `empties ${subject} in ${counted(loss.folds, 'fold')}`;
    case 'recall':
      return `cuts the recall of ${subject} from ${percent(loss.from)} to ${percent(loss.to)} with ${loss.classifier}`;
    case 'never-predicted':
      return `may have emptied ${subject}, which is then never predicted`;
  }
}

function groupsOf(losses: LostClass[], keyOf: (loss: LostClass) => string[]): LostClass[][] {
  const groups = new Map<string, LostClass[]>();
  for (const loss of losses) {
    const key = JSON.stringify(keyOf(loss));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(loss);
  }
  return [...groups.values()];
}

/** Each selector's worst loss. */
export function classNotes({ lostClasses }: Analysis, list: Lister): string[] {
  const bySelector = groupsOf(lostClasses, ({ selector }) => [selector]);
  const notes = bySelector.slice(0, MAX_NOTES).map((losses) => {
    const more = groupsOf(losses, (loss) => [loss.dataset, loss.class]).length - 1;
    const others = more > 0 ? `, and harms ${counted(more, 'other class')}` : '';
    return `Lost class: ${losses[0].selector} ${describeLoss(losses[0])}${others}.`;
  });
  const rest = bySelector.slice(MAX_NOTES).map(([{ selector }]) => selector);
  return rest.length > 0 ? [...notes, `Also losing a class: ${list(rest)}. The report names each class.`] : notes;
}

export function lostClassTable({ lostClasses }: Analysis): TextTable {
  const groups = groupsOf(lostClasses, ({ selector, dataset }) => [selector, dataset]);
  const shown = groups.length > MAX_ROWS ? ` The worst ${MAX_ROWS} of ${groups.length} are shown.` : '';
  return {
    kind: 'table',
    caption: `Classes that a selector empties, or whose recall falls by ${percent(MUCH_RECALL.share)} of its value and at least ${points(MUCH_RECALL.least, 0)} points. Such a selector is advised neither for that classifier nor for all together.${shown}`,
    files: ['classes.csv'],
    columns: ['selector', 'dataset', 'classes', 'at worst, it'].map((title) => ({ title, isText: true })),
    rows: groups
      .slice(0, MAX_ROWS)
      .map((losses) => [
        losses[0].selector,
        losses[0].dataset,
        [...new Set(losses.map((loss) => loss.class))].join(', '),
        describeLoss(losses[0]),
      ]),
  };
}
