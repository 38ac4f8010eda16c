import { randomBytes } from 'node:crypto';
import { codeHash, packageVersion } from '../../shared/package-files.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { pluginVersions } from '../../shared/study/manifest.ts';
import type { Plan, PlanSettings, Task, TaskPart } from '../../shared/study/tasks.ts';
import type { Survey } from '../results/survey.ts';
import { stepCost } from './costs.ts';

/** A task is long enough to repay its claim and its fold's shared work, and short enough to spread and to lose. */
const TASK_SECONDS = { least: 0.1, most: 5 };
const TASKS_WANTED = 200;
const MAX_STEPS_PER_TASK = 400;

/** Steps that belong in one task: a selector's in a fold, since they share its selection. */
interface Piece extends TaskPart {
  results: number;
  cost: number;
}

function piecesOf(layout: RunLayout, missing: readonly TaskPart[]): Piece[] {
  const { manifest, steps } = layout;
  const selectionSteps = steps.flatMap(({ kind }, step) => (kind === 'selection' ? [step] : []));
  const pieces: Piece[] = [];
  let costs: { dataset: number; seconds: number[] } = { dataset: -1, seconds: [] };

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
      if (piece?.steps[0] !== first) {
        piece = { place, steps: [first], results: 0, cost: costs.seconds[first] };
        pieces.push(piece);
      }
      piece.results++;
      if (index === first) continue;
      piece.steps.push(index);
      piece.cost += costs.seconds[index];
    }
  }
  return pieces;
}

/** Neighbouring pieces are joined while they stay under `seconds`; a larger piece stands alone. */
function batch(pieces: readonly Piece[], seconds: number): Task[] {
  const tasks: Task[] = [];
  let stepCount = 0;
  for (const { place, steps, results, cost } of pieces) {
    let task = tasks.at(-1);
    if (!task || task.cost + cost > seconds || stepCount + steps.length > MAX_STEPS_PER_TASK) {
      task = { parts: [], results: 0, cost: 0 };
      tasks.push(task);
      stepCount = 0;
    }
    const part = task.parts.at(-1);
    if (part?.place === place) part.steps.push(...steps);
    else task.parts.push({ place, steps });
    task.results += results;
    task.cost += cost;
    stepCount += steps.length;
  }
  return tasks;
}

export interface Planned {
  plan: Plan;
  /** The longest first, so that none is left to run alone at the end. */
  tasks: Task[];
}

/** `taskSeconds` overrides the length that tasks aim at. No result depends on it. */
export function planRun(layout: RunLayout, survey: Survey, settings: PlanSettings, taskSeconds?: number): Planned {
  const pieces = piecesOf(layout, survey.missing);
  const cost = pieces.reduce((sum, piece) => sum + piece.cost, 0);
  const seconds = taskSeconds ?? Math.min(Math.max(cost / TASKS_WANTED, TASK_SECONDS.least), TASK_SECONDS.most);
  const tasks = batch(pieces, seconds).sort((first, second) => second.cost - first.cost);
  const plan: Plan = {
    id: randomBytes(8).toString('hex'),
    codeHash: codeHash(),
    protosiftVersion: packageVersion(),
    plugins: pluginVersions(layout.manifest),
    timeoutSeconds: settings.timeoutSeconds,
    ackWaitSeconds: settings.ackWaitSeconds,
    tasks: tasks.length,
    cost,
    results: survey.results,
    storedResults: survey.results - survey.missingResults,
    storedFailures: survey.failures.length,
  };
  return { plan, tasks };
}
