import { unknownName } from '../../shared/errors.ts';
import type { DatasetSpec } from '../../shared/study/manifest.ts';
import { quoted, quotedList } from '../../shared/wording.ts';

/** YAML hands over `1.0` as 1 and `True` as true, so a name also finds the one class that equals it in value. */
function indexOfClass(classes: string[], name: string): number {
  if (classes.includes(name)) return classes.indexOf(name);
  const alike = classes.filter((other) => Number(other) === Number(name) || other.toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? classes.indexOf(alike[0]) : -1;
}

/** Why `name` cannot be the positive class of these datasets, if it cannot. */
export function positiveClassProblem(datasets: DatasetSpec[], name: string | undefined): string | undefined {
  const lacking = name === undefined ? [] : datasets.filter(({ classes }) => indexOfClass(classes, name) < 0);
  if (name === undefined || lacking.length === 0) return undefined;
  const [first] = lacking;
  return (
    `the positive class must be in every dataset, but not so in ${quotedList(lacking.map((dataset) => dataset.name))}: ` +
    `in ${quoted(first.name)}, ${unknownName('class', name, first.classes)}`
  );
}

/** The named class, or else the rarest that has test rows. Of equally rare ones the last, as 1 follows 0 and yes no. */
export function positiveClass({ classes }: DatasetSpec, name: string | undefined, testRows: number[]): number {
  if (name !== undefined) return indexOfClass(classes, name);
  return testRows.lastIndexOf(Math.min(...testRows.filter((rows) => rows > 0)));
}
