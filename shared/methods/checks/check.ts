import { messageOf } from '../../errors.ts';
import type { LabelledPoints } from '../../numeric/points.ts';
import { ordinaryRows, overlappingClasses, TRAINING_SETS } from './cases.ts';

/** What is wrong, or undefined for a pass. */
export type Fault = string | undefined;

export interface Check {
  name: string;
  /** Never rejects: an error from the method is a fault like any other. */
  run(): Promise<Fault>;
}

export function check(name: string, findFault: () => Promise<Fault>): Check {
  return { name, run: () => findFault().catch((error) => `it threw: ${messageOf(error)}`) };
}

export function checkEachTrainingSet(findFault: (train: LabelledPoints) => Promise<Fault>): Check[] {
  return Object.entries(TRAINING_SETS).map(([name, make]) => check(`handles ${name}`, () => findFault(make())));
}

/** Compares results and points, which are made of typed arrays and finite numbers. */
export function areEqual(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Other data comes between the two runs, so that state left over from one call shows in the next. */
export function checkRepeatable(answerOn: (train: LabelledPoints) => Promise<unknown>): Check {
  return check('gives the same answer for the same seed', async () => {
    const first = structuredClone(await answerOn(ordinaryRows()));
    await answerOn(overlappingClasses(30, 2));
    return areEqual(first, await answerOn(ordinaryRows())) ? undefined : 'two runs gave different answers';
  });
}

export function checkInputUntouched<Input>(makeInput: () => Input, use: (input: Input) => Promise<unknown>): Check {
  return check('leaves its input untouched', async () => {
    const input = makeInput();
    await use(input);
    return areEqual(input, makeInput()) ? undefined : 'it wrote to its input, which other methods share';
  });
}
