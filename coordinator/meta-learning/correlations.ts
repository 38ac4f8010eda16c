import { isNoSelection } from '../../shared/study/manifest.ts';
import { type Correlation, correlate } from '../statistics/correlation.ts';
import type { MetaData } from './meta-data.ts';

/** Case A sets a compression against the score with no selection, and Case B against the score after that selector. */
export const CASES = ['A', 'B'] as const;
export type Case = (typeof CASES)[number];

export interface Relation {
  case: Case;
  selector: string;
  classifier: string;
  /** The datasets that have both numbers. */
  points: { dataset: string; compression: number; score: number }[];
  fit?: Correlation;
}

/** By case, selector and classifier. Case B is absent when no dataset is small enough for it. */
export function relations({ manifest, datasets }: MetaData): Relation[] {
  const hasCaseB = manifest.datasets.some(({ rows }) => rows <= (manifest.meta?.caseBMaxRows ?? 0));
  function relate(scenario: Case, selector: number, classifier: number): Relation {
    const points = datasets.flatMap(({ name, compressions, scores, unselected }) => {
      const compression = compressions[selector];
      const score = (scenario === 'A' ? unselected : scores[selector])[classifier];
      return compression === undefined || score === undefined ? [] : [{ dataset: name, compression, score }];
    });
    return {
      case: scenario,
      selector: manifest.selectors[selector].label,
      classifier: manifest.classifiers[classifier].label,
      points,
      fit: correlate(
        points.map(({ compression }) => compression),
        points.map(({ score }) => score),
      ),
    };
  }
  return CASES.filter((scenario) => scenario === 'A' || hasCaseB).flatMap((scenario) =>
    manifest.selectors.flatMap((spec, selector) =>
      isNoSelection(spec) ? [] : manifest.classifiers.map((_, classifier) => relate(scenario, selector, classifier)),
    ),
  );
}
