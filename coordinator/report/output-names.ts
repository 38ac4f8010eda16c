import type { Manifest } from '../../shared/study/manifest.ts';
import { stemOf } from './file-stems.ts';
import { ownersIn, refuseToOverwrite } from './output-index.ts';

const FILES = /^((scores|folds|timings|classes|ranks|pairs)\.csv|analysis\.json|report\.html|protosift\.bib)$/;
const META_FILES =
  /^((correlations|meta-models|importances|meta-features)\.csv|(tables|figures)\/(case-[ab]|meta-models|(estimates|importance)-set)\b.*)$/;
const EXHIBIT = /^(?:tables\/(.+)\.(?:tex|md)|figures\/(.+)\.(?:svg|pdf))$/;
const OF_THE_RUN = ['ranks', 'datasets', 'payback'];
const OF_EACH_MEASURE = [
  ...['tests', 'controls', 'scores', 'differences', 'curves', 'budgets', 'noise'],
  ...['compression-mean', 'compression-rank', 'critical-difference', 'pairs', 'time'],
  ...['critical-difference curves', 'pairs curves'],
];

/** Whether the outputs of this run may come to include a file, as far as that can be told without its results. */
export function mayWrite({ classifiers, datasets, meta }: Manifest): (path: string) => boolean {
  const measures = ['compression', 'all classifiers', 'selection time', ...classifiers.map(({ label }) => label)];
  const stems = new Set([
    ...OF_THE_RUN,
    ...OF_EACH_MEASURE.flatMap((kind) => measures.map((measure) => stemOf(`${kind} ${measure}`))),
  ]);
  return (path) => {
    const [, table, stem = table ?? ''] = EXHIBIT.exec(path) ?? [];
    const plain = datasets[0]?.noise === undefined ? stem : stem.replace(/^noise(-\d+){1,2}-/, '');
    const isExhibit = [stem, plain, plain.replace(/-\d+$/, '')].some((name) => stems.has(name));
    return isExhibit || FILES.test(path) || (meta !== undefined && META_FILES.test(path));
  };
}

/** Finds, before any work, the user's files that the run's outputs would replace. */
export function checkOutputsFit(manifest: Manifest, outDir: string): void {
  refuseToOverwrite(outDir, ownersIn(outDir, mayWrite(manifest)).users);
}
