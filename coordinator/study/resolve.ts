import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_ENCODING } from '../../shared/data/encoding.ts';
import { unknownName } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { classic } from '../../shared/methods/meta-features/classic.ts';
import { featureSets } from '../../shared/methods/meta-features/registry.ts';
import { packageVersion } from '../../shared/package-files.ts';
import type { LocalPlugin } from '../../shared/plugins/plugin.ts';
import { FORMAT } from '../../shared/study/format.ts';
import { isTunedInside, runId } from '../../shared/study/keys.ts';
import { isNoSelection, type Manifest, type SelectorSpec } from '../../shared/study/manifest.ts';
import { variantsOf, variesByClassifier } from '../../shared/study/variants.ts';
import { resolveClassifiers, scoresOf } from './classifiers.ts';
import { type LoadSettings, loadDatasets, requestDatasets } from './dataset-entries.ts';
import { STUDY_LIMITS } from './limits.ts';
import { findStudyPlugins } from './plugin-entries.ts';
import { positiveClassProblem } from './positive-class.ts';
import { type Study, studySchema } from './schema.ts';
import { findSelectorSpec, type Located, protectionFault, resolveSelectors } from './selectors.ts';
import { checked, type StudySource } from './study-source.ts';

export interface ResolveSettings extends LoadSettings {
  measureTime?: boolean;
  /** The interpreter for Python plug-ins. */
  python?: string;
}

export interface ResolvedStudy {
  manifest: Manifest;
  /** Packed, by hash. */
  tables: Map<string, Uint8Array>;
  plugins: LocalPlugin[];
  source: StudySource;
  /** What the plug-ins' entries list under `files`. */
  listedFiles: string[];
}

function baselineOf(source: StudySource, selectors: SelectorSpec[], written: string | undefined): string | undefined {
  if (written === undefined) return selectors.find(isNoSelection)?.label;
  const found = findSelectorSpec(selectors, written);
  if (found) return found.label;
  const labels = selectors.map(({ label }) => label);
  const cause = `the baseline must be a selector of this study: ${unknownName('selector', written, labels)}`;
  throw source.mistake(['analysis', 'baseline'], cause);
}

function protocolFault(spec: SelectorSpec, { tuning, meta }: Study): string | undefined {
  if (spec.candidates && tuning !== 'nested')
    return `${spec.label} is tuned in the inner folds, which tuning: ${tuning} does not have; list the values without tune`;
  if (meta && variesByClassifier(spec))
    return `meta needs one compression of all rows, and that of ${spec.label} depends on the classifier`;
  return undefined;
}

function checkSelectors(
  source: StudySource,
  all: Located[],
  faultOf: (spec: SelectorSpec) => string | undefined,
): void {
  for (const { spec, path } of all) {
    const fault = faultOf(spec);
    if (fault) throw source.mistake(path, fault);
  }
}

/** Checks the whole study, and only then reads its data. */
export async function resolveStudy(source: StudySource, settings: ResolveSettings, log: Log): Promise<ResolvedStudy> {
  const study = checked(source, studySchema, source.value);
  const { folds, repeats, tuning, preprocess, seed, encoding, copies } = study;
  const protocol = {
    folds,
    repeats,
    tuning,
    preprocess,
    seed,
    ...(!isDeepStrictEqual(encoding, DEFAULT_ENCODING) && { encoding }),
    ...(study.analysis.metric === 'auc' && { classScores: true as const }),
  };
  const plugins = await findStudyPlugins(source, study, settings.python);
  const classifiers = resolveClassifiers(source, study.classifiers, plugins);
  const located = resolveSelectors({ source, plugins, classifiers }, study.selectors);
  checkSelectors(source, located, (spec) => protocolFault(spec, study));
  const selectors = located.map(({ spec }) => spec);
  const analysis = { ...study.analysis, baseline: baselineOf(source, selectors, study.analysis.baseline) };
  if (study.meta && !selectors.some(isNoSelection)) {
    throw source.mistake(['meta'], 'meta needs the selector none, whose accuracy it sets against compression');
  }
  const levels = [...new Set([study.noise].flat())];
  const isNoisy = levels.some((level) => level > 0);
  if (study.meta && isNoisy)
    throw source.mistake(['noise'], 'meta measures compression on clean data; leave out noise or meta');
  const unscored = protocol.classScores ? classifiers.findIndex((spec) => !scoresOf(spec, plugins)) : -1;
  if (unscored >= 0) {
    const cause = `auc needs class scores, and ${classifiers[unscored].label} gives labels alone`;
    throw source.mistake(['classifiers', unscored], cause);
  }
  const requests = requestDatasets(source, study.datasets);
  const variants = selectors.flatMap((spec) => variantsOf(spec, classifiers[0]));
  const results = requests.length * levels.length * repeats * folds * variants.length * (classifiers.length + 1);
  if (results > STUDY_LIMITS.results) {
    throw source.mistake([], `the study has ${results} results; the limit is ${STUDY_LIMITS.results}`);
  }

  const isTuned = classifiers.some((classifier) =>
    selectors.some((selector) => isTunedInside(classifier, protocol, selector)),
  );
  const { datasets, leftOut, tables } = await loadDatasets(
    source,
    requests,
    { ...protocol, copies, isTuned },
    settings,
    log,
  );
  const noPositive = positiveClassProblem(datasets, analysis.positive);
  if (noPositive) throw source.mistake(['analysis', 'positive'], noPositive);
  checkSelectors(source, located, (spec) => protectionFault(spec, datasets));
  const content: Omit<Manifest, 'id'> = {
    format: FORMAT,
    name: study.name ?? source.defaultName,
    protosiftVersion: packageVersion(),
    protocol,
    analysis,
    datasets: isNoisy ? levels.flatMap((noise) => datasets.map((dataset) => ({ ...dataset, noise }))) : datasets,
    leftOut,
    selectors,
    classifiers,
    meta: study.meta && {
      caseBMaxRows: study.meta.caseBMaxRows,
      featureSets: (study.meta.trials ? featureSets : [classic]).map(({ name, version }) => ({
        name,
        version: String(version),
      })),
    },
    measureTime: settings.measureTime ?? false,
  };
  return {
    manifest: { id: runId(content), ...content },
    tables,
    plugins: [...plugins.values()].map(({ local }) => local),
    source,
    listedFiles: [...plugins.values()].flatMap(({ listed }) => listed),
  };
}
