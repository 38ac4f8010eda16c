import { closest, distance } from 'fastest-levenshtein';

export interface FileLocation {
  file: string;
  line?: number;
}

/** A mistake in what the user gave us. It is printed without a stack trace, and the exit status is 2. */
export class InputError extends Error {
  override name = 'InputError';
  readonly line?: number;

  constructor(cause: string, location?: FileLocation) {
    super(location ? `${location.file}${location.line === undefined ? '' : `:${location.line}`}: ${cause}` : cause);
    this.line = location?.line;
  }
}

/** Trouble with the machine or a server, which the message explains. No stack trace either; the exit status is 1. */
export class OperationError extends Error {
  override name = 'OperationError';
}

/** Capitals do not count, or "SVM" would be as far from "svm" as from any other name. */
function nearest(name: string, known: readonly string[]): string {
  const lowered = known.map((other) => other.toLowerCase());
  return known[lowered.indexOf(closest(name.toLowerCase(), lowered))];
}

/** A slip of the fingers, and no other word: few edits, or the same letters in another order. */
function isSlip(name: string, meant: string): boolean {
  const [typed, right] = [name.toLowerCase(), meant.toLowerCase()];
  const sorted = (word: string) => [...word].sort().join('');
  return 2 * distance(typed, right) <= Math.max(typed.length, right.length) || sorted(typed) === sorted(right);
}

const SHORT_LIST = { names: 15, characters: 200 };

/** `selector "drop6" is unknown; the nearest is "drop5"`. A short list of names is shown whole. */
export function unknownName(kind: string, name: string, known: readonly string[]): string {
  const opening = `${kind} ${JSON.stringify(name)} is unknown`;
  if (known.length === 0) return `${opening}; there are none`;
  const meant = nearest(name, known);
  const hint = `${opening}; the nearest is ${JSON.stringify(meant)}`;
  const all = known.length <= SHORT_LIST.names ? known.map((other) => JSON.stringify(other)).join(', ') : '';
  if (!all || all.length > SHORT_LIST.characters) return hint;
  if (!isSlip(name, meant)) return `${opening}; ${known.length > 1 ? 'choose from' : 'there is only'} ${all}`;
  return known.length > 1 ? `${hint}, of ${all}` : hint;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
