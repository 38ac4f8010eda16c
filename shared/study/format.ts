import { OperationError } from '../errors.ts';

/** The version of all that is stored: manifests, journals and Redis. */
export const FORMAT = 1;

export function checkFormat(found: unknown, where: string): void {
  if (found === FORMAT) return;
  throw new OperationError(
    typeof found === 'number' && found > FORMAT
      ? `${where} is in format ${found}, from a newer protosift; this one reads format ${FORMAT}. Upgrade protosift. Nothing was changed.`
      : `${where} was not written by protosift, or is damaged. Nothing was changed.`,
  );
}
