import { randomBytes } from 'node:crypto';
import { codeHash, packageVersion } from '../../shared/package-files.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { pluginVersions } from '../../shared/study/manifest.ts';
import {
  batchPieces,
  type Piece,
  type Plan,
  type PlanSettings,
  type Task,
  type TaskPart,
} from '../../shared/study/tasks.ts';
import type { Survey } from '../results/survey.ts';
import { stepCost } from './costs.ts';

/** A task is long enough to repay its claim and its fold's shared work, and short enough to spread and to lose. */
const TASK_SECONDS = { least: 0.1, most: 5 };
const TASKS_WANTED = 200;

function piecesOf(layout: RunLayout, missing: readonly TaskPart[]): Piece[] {
  const { manifest, steps } = layout;
  const selectionSteps = steps.flatMap(({ kind }, step) => (kind === 'selection' ? [step] : []));
  const pieces: Piece[] = [];
  let costs: { dataset: number; seconds: (number | undefined)[] } = { dataset: -1, seconds: [] };

  for (const { place, steps: wanted } of missing) {
    const { dataset } = place;
    if (costs.dataset !== dataset) {
      costs = { dataset, seconds: steps.map((step) => stepCost(manifest, manifest.datasets[dataset], step)) };
    }
    let piece: Piece | undefined;
    for (const index of wanted) {
      const step = steps[index];
      // A stored selection keeps no rows, so it is made again for a score that is missing.
      const first = step.kind === 'score' || step.kind === 'timing' ? selectionSteps[step.selector] : index;
      const [selectionCost, cost] = [costs.seconds[first], costs.seconds[index]];
      // Making a quick selection again is the price of giving each plug-in classifier a thread of its own.
      const splitsOff = piece?.cost === undefined && (selectionCost ?? Infinity) < TASK_SECONDS.least;
      if (piece?.steps[0] !== first || splitsOff) {
        piece = { place, steps: [first], results: 0, cost: selectionCost };
        pieces.push(piece);
      }
      piece.results++;
      if (index === first) continue;
      piece.steps.push(index);
      piece.cost = piece.cost === undefined || cost === undefined ? undefined : piece.cost + cost;
    }
  }
  return pieces;
}

export interface Planned {
  plan: Plan;
  /** Those of unknown cost and then the longest first, so that none is left to run alone at the end. */
  tasks: Task[];
}

/** `taskSeconds` overrides the length that tasks aim at. No result depends on it. */
export function planRun(layout: RunLayout, survey: Survey, settings: PlanSettings, taskSeconds?: number): Planned {
  const pieces = piecesOf(layout, survey.missing);
  const cost = pieces.reduce((sum, piece) => sum + (piece.cost ?? 0), 0);
  const seconds = taskSeconds ?? Math.min(Math.max(cost / TASKS_WANTED, TASK_SECONDS.least), TASK_SECONDS.most);
  const length = ({ cost = Number.MAX_VALUE }: Task): number => cost;
  const tasks = batchPieces(pieces, seconds).sort((first, second) => length(second) - length(first));
  const plan: Plan = {
    id: randomBytes(8).toString('hex'),
    codeHash: codeHash(),
    protosiftVersion: packageVersion(),
    plugins: pluginVersions(layout.manifest),
    timeoutSeconds: settings.timeoutSeconds,
    ackWaitSeconds: settings.ackWaitSeconds,
    tasks: tasks.length,
    cost,
    unknownTasks: tasks.filter((task) => task.cost === undefined).length,
    results: survey.results,
    storedResults: survey.results - survey.missingResults,
    storedFailures: survey.failures.length,
  };
  return { plan, tasks };
}
