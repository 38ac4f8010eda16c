export type ParameterValue = number | string | boolean;
export type Params = Readonly<Record<string, ParameterValue>>;

interface Described<Value> {
  about: string;
  default: Value;
  /** A classifier's tuning grid when the study gives no value. Without one, `default` alone is used. */
  grid?: readonly Value[];
}

interface Bounds {
  min?: number;
  /** A lower bound that is itself refused. */
  above?: number;
  max?: number;
}

export type NumberParameter = { kind: 'integer' | 'number' } & Described<number> & Bounds;
export type ChoiceParameter<Choice = string> = { kind: 'choice'; choices: readonly Choice[] } & Described<Choice>;
export type FlagParameter = { kind: 'flag' } & Described<boolean>;
export type Parameter = NumberParameter | ChoiceParameter | FlagParameter;
export type Parameters = Readonly<Record<string, Parameter>>;

/** The values that a method with these parameters is handed. */
export type ValuesOf<Declared extends Parameters> = { readonly [Name in keyof Declared]: Declared[Name]['default'] };

export function integer(parameter: Described<number> & Bounds): NumberParameter {
  return { kind: 'integer', ...parameter };
}

export function number(parameter: Described<number> & Bounds): NumberParameter {
  return { kind: 'number', ...parameter };
}

export function choice<const Choice extends string>(
  choices: readonly Choice[],
  parameter: Described<NoInfer<Choice>>,
): ChoiceParameter<Choice> {
  return { kind: 'choice', choices, ...parameter };
}

export function flag(parameter: Described<boolean>): FlagParameter {
  return { kind: 'flag', ...parameter };
}

export function defaultsOf(parameters: Parameters): Params {
  return Object.fromEntries(Object.entries(parameters).map(([name, parameter]) => [name, parameter.default]));
}

/** In words, what the parameter accepts: `a whole number, at least 1`. */
export function describeAccepted(parameter: Parameter): string {
  if (parameter.kind === 'flag') return 'true or false';
  if (parameter.kind === 'choice') return `one of ${parameter.choices.join(', ')}`;
  const bounds = Object.entries({ 'at least': parameter.min, above: parameter.above, 'at most': parameter.max })
    .filter(([, bound]) => bound !== undefined)
    .map(([words, bound]) => `${words} ${bound}`);
  return [parameter.kind === 'integer' ? 'a whole number' : 'a number', ...bounds].join(', ');
}

export function accepts(parameter: Parameter, value: unknown): value is ParameterValue {
  if (parameter.kind === 'flag') return typeof value === 'boolean';
  if (parameter.kind === 'choice') return parameter.choices.includes(value as string);
  if (typeof value !== 'number' || !Number.isFinite(value)) return false;
  if (parameter.kind === 'integer' && !Number.isInteger(value)) return false;
  const { min = -Infinity, above = -Infinity, max = Infinity } = parameter;
  return value >= min && value > above && value <= max;
}
