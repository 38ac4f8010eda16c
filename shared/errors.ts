import { closest } from 'fastest-levenshtein';

export interface Place {
  file: string;
  line?: number;
}

/** A mistake in what the user gave us. It is printed without a stack trace, and the exit status is 2. */
export class InputError extends Error {
  override name = 'InputError';
  readonly line?: number;

  constructor(cause: string, place?: Place) {
    super(place ? `${place.file}${place.line === undefined ? '' : `:${place.line}`}: ${cause}` : cause);
    this.line = place?.line;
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

/** `selector "drop6" is unknown; the nearest is "drop5"` */
export function unknownName(kind: string, name: string, known: readonly string[]): string {
  const hint = known.length === 0 ? 'there are none' : `the nearest is ${JSON.stringify(nearest(name, known))}`;
  return `${kind} ${JSON.stringify(name)} is unknown; ${hint}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
