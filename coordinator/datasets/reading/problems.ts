import { InputError } from '../../../shared/errors.ts';

/** Runs a step, and gives undefined in place of its result if the input is at fault. */
export type Attempt = <Result>(step: () => Result) => Result | undefined;

const LONGEST_LIST = 20;

/** Runs `read` to its end, so that one message names all that is wrong. */
export function withAllProblems<Result>(file: string, read: (attempt: Attempt) => Result): Result {
  const problems: InputError[] = [];
  const attempt: Attempt = (step) => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error);
      return undefined;
    }
  };
  const result = attempt(() => read(attempt));
  if (problems.length === 0) return result as Result;
  if (problems.length === 1) throw problems[0];
  const lines = problems.slice(0, LONGEST_LIST).map(({ message }) => `\n  ${message}`);
  const more = problems.length > LONGEST_LIST ? '\n  ...' : '';
  throw new InputError(`it has ${problems.length} problems:${lines.join('')}${more}`, { file });
}
