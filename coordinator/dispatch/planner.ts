import { randomBytes } from 'node:crypto';
import { codeHash, packageVersion } from '../../shared/package-files.ts';
import type { RunLayout } from '../../shared/study/layout.ts';
import { pluginVersions, type SelectorSpec } from '../../shared/study/manifest.ts';
import { batchPieces, type Piece, type Plan, type PlanSettings, type Task } from '../../shared/study/tasks.ts';
import { curveId, outputOfSpec } from '../../shared/study/variants.ts';
import type { Survey } from '../results/survey.ts';
import { learnCosts } from './costs.ts';

/** A task is long enough to repay its claim and its fold's shared work, and short enough to spread and to lose. */
const TASK_SECONDS = { least: 0.1, most: 5 };
const TASKS_WANTED = 200;

/** The budgets of one ranking, or of one wrapper, share most of their work. Gives what each selection step shares. */
function sharedWorkOf({ steps }: RunLayout): (string | undefined)[] {
  const sharesWork = (spec: SelectorSpec): boolean => spec.inputs !== undefined || outputOfSpec(spec) === 'ranking';
  return steps.map((step) => (step.kind === 'selection' && sharesWork(step.spec) ? curveId(step.spec) : undefined));
}

function sum(first: number | undefined, second: number | undefined): number | undefined {
  return first === undefined || second === undefined ? undefined : first + second;
}

function piecesOf(layout: RunLayout, { missing, timings }: Survey): Piece[] {
  const { steps } = layout;
  const costsOn = learnCosts(layout, timings);
  const sharedWork = sharedWorkOf(layout);
  const pieces: Piece[] = [];
  let costs: { dataset: number; seconds: (number | undefined)[] } = { dataset: -1, seconds: [] };

  for (const { address, steps: wanted } of missing) {
    const { dataset } = address;
    if (costs.dataset !== dataset) costs = { dataset, seconds: costsOn(dataset) };
    const reuses = wanted.length < layout.stepsAt(address).length || undefined;
    const open = new Map<string | number, { piece: Piece; selection: number }>();
    for (const index of wanted) {
      const step = steps[index];
      // The selection's own step comes first even if it is stored: it reads the rows, and adds any that are lacking.
      const selection = 'selection' in step ? step.selection : index;
      const key = sharedWork[selection] ?? selection;
      const selectionCost = costs.seconds[selection];
      const last = open.get(key);
      // Making a quick selection again is the price of giving each slow or unknown classifier a thread of its own.
      const splitsOff =
        (last?.piece.cost ?? Infinity) > TASK_SECONDS.most && (selectionCost ?? Infinity) < TASK_SECONDS.least;
      const firstCost = reuses && !wanted.includes(selection) ? 0 : selectionCost;
      const piece: Piece =
        last && !splitsOff ? last.piece : { address, steps: [], results: 0, cost: firstCost, reuses };
      if (piece !== last?.piece) pieces.push(piece);
      if (piece !== last?.piece || last.selection !== selection) piece.steps.push(selection);
      open.set(key, { piece, selection });
      piece.results++;
      if (index === selection) continue;
      piece.steps.push(index);
      piece.cost = sum(piece.cost, costs.seconds[index]);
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
  const pieces = piecesOf(layout, survey);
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
    builtInTimeoutSeconds: settings.builtInTimeoutSeconds,
    ackWaitSeconds: settings.ackWaitSeconds,
    packages: settings.packages,
    restartsThreads: settings.restartsThreads,
    tasks: tasks.length,
    cost,
    unknownTasks: tasks.filter((task) => task.cost === undefined).length,
    results: survey.results,
    storedResults: survey.results - survey.missingResults,
    storedFailures: survey.failures.length,
  };
  return { plan, tasks };
}
