import { points } from '../../report/format.ts';
import type { KnownDataset } from './advisor.ts';

type Described = Pick<KnownDataset, 'measured' | 'columns' | 'classes'>;

interface Trait {
  name: string;
  read(dataset: Described): number;
  write(value: number): string;
  /** How far past this end of the meta-set's range a value may lie and still be usual. */
  slack(end: number): number;
}

const size = (name: string, read: Trait['read']): Trait => ({
  name,
  read,
  write: (value) => value.toLocaleString('en-US'),
  slack: (end) => end / 4,
});
const share = (name: string, read: Trait['read']): Trait => ({
  name,
  read,
  write: (value) => `${points(value, 1)}%`,
  slack: () => 0.02,
});

const TRAITS = [
  size('the number of rows', ({ measured }) => measured.rows),
  size('the number of encoded columns', ({ columns }) => columns),
  size('the number of classes', ({ classes }) => classes),
  share("the kNN trial's accuracy", ({ measured }) => measured.knn),
  share("the forest trial's accuracy", ({ measured }) => measured.forest),
  share("the forest trial's lead over kNN", ({ measured }) => measured.forest - measured.knn),
  share("the SVM trial's lead over kNN", ({ measured }) => measured.sampledSvm - measured.sampledKnn),
];

/** A clause for each trait in which the dataset lies well outside all known ones. */
export function strangeTraits(dataset: Described, known: readonly Described[]): string[] {
  return TRAITS.flatMap(({ name, read, write, slack }) => {
    const [value, values] = [read(dataset), known.map(read)];
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const isUsual = value >= least - slack(least) && value <= most + slack(most);
    return isUsual ? [] : [`${name} is ${write(value)}, against ${write(least)} to ${write(most)}`];
  });
}
