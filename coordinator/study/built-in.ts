import { statSync } from 'node:fs';
import { InputError, unknownName } from '../../shared/errors.ts';
import { packageFile } from '../../shared/package-files.ts';

export const BUILT_IN_STUDIES = ['demo', 'comparison', 'frontier', 'meta-learning', 'meta-set'];

export function builtInStudyFile(name: string): string {
  if (!BUILT_IN_STUDIES.includes(name)) throw new InputError(unknownName('built-in study', name, BUILT_IN_STUDIES));
  return packageFile(`coordinator/study/built-in/${name}.yaml`);
}

export function isStudyFile(study: string): boolean {
  return statSync(study, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** A file of that name comes before a built-in study. */
export function studyFileOf(study: string): string {
  if (isStudyFile(study)) return study;
  if (BUILT_IN_STUDIES.includes(study)) return builtInStudyFile(study);
  throw new InputError(`there is no such file, and ${unknownName('built-in study', study, BUILT_IN_STUDIES)}`, {
    file: study,
  });
}
