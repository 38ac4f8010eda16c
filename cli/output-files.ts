import { type BigIntStats, statSync } from 'node:fs';
import { InputError } from '../shared/errors.ts';

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Also sees through links and other spellings of a path. */
export function refuseToReplace(inputs: string[], file: string): void {
  const target = statOf(file);
  if (target?.isDirectory()) throw new InputError('this is a folder; name a file to write', { file });
  if (target && inputs.map(statOf).some((input) => input?.dev === target.dev && input.ino === target.ino))
    throw new InputError('this is the input, which would be lost; name another file to write', { file });
}
