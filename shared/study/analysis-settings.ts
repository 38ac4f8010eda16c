const ALL_CLASS_METRICS = ['accuracy', 'balanced-accuracy', 'macro-f1', 'kappa', 'mcc', 'g-mean'] as const;
const POSITIVE_CLASS_METRICS = ['f1', 'precision', 'recall'] as const;
export const METRICS = [...ALL_CLASS_METRICS, ...POSITIVE_CLASS_METRICS, 'auc'] as const;
export type Metric = (typeof METRICS)[number];

export function isOfPositiveClass(metric: Metric): boolean {
  return POSITIVE_CLASS_METRICS.some((name) => name === metric);
}

export type Setting =
  | { kind: 'choice'; about: string; choices: readonly string[]; default: string }
  | { kind: 'probability'; about: string; default: number }
  | { kind: 'name'; about: string; default?: undefined };

/** The first choice is the default. */
function choice<const Choice extends string>(about: string, choices: readonly Choice[]) {
  return { kind: 'choice', about, choices, default: choices[0] } as const;
}

/** The settings that apply to any table of scores. */
export const TEST_SETTINGS = {
  baseline: { kind: 'name', about: 'the method that the others are tested against' },
  alpha: { kind: 'probability', about: 'the significance level', default: 0.05 as number },
  correction: choice('for testing many pairs', ['holm', 'none']),
  bestRank: choice('which rank the best method gets', ['lowest', 'highest']),
  marks: choice('"paper" tests + one-sided and leaves - blank', ['two-sided', 'paper']),
} satisfies Record<string, Setting>;

/** A study's `analysis`. Its type, schema, flags and defaults all derive from this list. */
export const ANALYSIS_SETTINGS = {
  metric: choice('what is tuned, ranked and tested', METRICS),
  positive: { kind: 'name', about: "the class of f1, precision and recall (default: each dataset's rarest)" },
  ...TEST_SETTINGS,
} satisfies Record<string, Setting>;

type ValuesOf<List> = {
  [Key in keyof List as List[Key] extends { kind: 'name' } ? Key : never]?: string;
} & {
  [Key in keyof List as List[Key] extends { kind: 'name' } ? never : Key]: List[Key] extends { default: infer Value }
    ? Value
    : never;
};

export type TestSettings = ValuesOf<typeof TEST_SETTINGS>;
export type AnalysisSettings = ValuesOf<typeof ANALYSIS_SETTINGS>;

/** Each setting of `list`, from the first source that gives it, or else its default. */
export function settingsFrom<List extends Record<string, Setting>>(
  list: List,
  ...sources: Partial<ValuesOf<List>>[]
): ValuesOf<List> {
  const given = (key: string) => sources.map((source) => Reflect.get(source, key)).find((value) => value !== undefined);
  return Object.fromEntries(
    Object.entries(list).map(([key, setting]) => [key, given(key) ?? setting.default]),
  ) as ValuesOf<List>;
}
