import type { Attribute, NominalAttribute } from '../../../shared/data/table.ts';
import { type FileLocation, InputError } from '../../../shared/errors.ts';
import { classSizes } from '../../../shared/numeric/points.ts';
import { quoted, quotedList } from '../../../shared/wording.ts';
import { tally } from '../formats/commonest.ts';
import { plainNumber } from '../formats/numbers.ts';
import type { Source } from '../formats/source.ts';
import type { Column } from './column.ts';

const CLASS_NAME = /^(class|label|target)$/i;
const LIKELY_NAME = /^(species|diagnosis|outcome|variety|survived)$/i;
/** Enough to vouch for the last column, but too common to point to any other. */
const FAIR_NAME =
  /^y$|(^|[\W_])(class(es)?|labels?|target|category|type|outcome|result|decision|quality|grade|rating)($|[\W_])/i;
const FEW_CLASSES = 10;
const MANY_CLASSES = 30;
const MANY_ROWS = 4000;

/** The reader cannot tell which column is the class. */
export class ClassChoiceError extends InputError {
  constructor(cause: string, candidates: string[], location: FileLocation) {
    const choice = candidates.length > 0 ? `the class could be ${quotedList(candidates)}; choose` : 'choose a column';
    super(`${cause}; ${choice} with \`class\``, location);
  }
}

/** The last column, unless another is named like a class. */
export function presumedClass(free: number[], names: string[], { columns }: Source): number {
  // KEEL's class is no input either, but pandas' index has no declared kind.
  const plain = free.filter((index) => !columns[index].array && !(columns[index].unused && !columns[index].kind));
  const [sure, likely] = [CLASS_NAME, LIKELY_NAME].map((pattern) =>
    plain.findLast((index) => pattern.test(names[index])),
  );
  return sure ?? likely ?? plain.at(-1) ?? free[free.length - 1];
}

function profileOf(attribute: Attribute, index: number) {
  const { name, values } = attribute;
  const counts =
    attribute.kind === 'numeric'
      ? tally(values)
      : new Map(classSizes(attribute.values, attribute.symbols.length).entries());
  counts.delete(NaN);
  const distinct =
    attribute.kind === 'numeric'
      ? [...counts.keys()]
      : attribute.symbols.map((symbol) => plainNumber(symbol.replace(',', '.'), '.'));
  const areNumbers = !distinct.some(Number.isNaN);
  const isFractional = areNumbers && !distinct.every(Number.isInteger);
  const sizes = [...counts.values()];
  const isScattered =
    (counts.size > values.length / 2 && (values.length >= 10 || (isFractional && counts.size > 2))) ||
    (areNumbers && counts.size > (isFractional ? FEW_CLASSES : MANY_CLASSES) && (isFractional || sizes.includes(1)));
  const isFit = counts.size > 1 && !isScattered;
  return {
    name,
    index,
    count: counts.size,
    areNumbers,
    isScattered,
    isFit,
    /** Not a rare flag, nor a measurement. */
    isLikely:
      isFit && !isFractional && counts.size <= values.length / 2 && sizes.every((size) => size <= 0.9 * values.length),
    valueSet: isFit ? String((areNumbers ? distinct : (attribute as NominalAttribute).symbols).toSorted()) : name,
  };
}

type Profile = ReturnType<typeof profileOf>;

/** The columns that are at least as likely to be the class as the presumed one. */
function rivalsOf(presumed: Profile, others: Profile[], { declared }: Column): Profile[] {
  const last = others[others.length - 1];
  const { name, count, areNumbers } = presumed;
  if (!last) return [];
  if (presumed.index < last.index) {
    const twins = others.filter((other) => (CLASS_NAME.test(name) ? CLASS_NAME : LIKELY_NAME).test(other.name));
    // "Class" and "species" also name ordinary attributes.
    const isLastLikely =
      last.isFit &&
      (!last.areNumbers || last.count === 2 || FAIR_NAME.test(last.name)) &&
      !/^(label|target)$/i.test(name);
    return [...new Set([...twins, ...(isLastLikely ? [last] : [])])];
  }
  if (declared === 'nominal' || LIKELY_NAME.test(name) || FAIR_NAME.test(name)) return [];
  if (!areNumbers && others.every((other) => other.areNumbers)) return [];

  // Columns with the same set of values, such as votes or pixels, are a series of attributes.
  const valueSets = tally([presumed, ...others].map(({ valueSet }) => valueSet));
  const series = valueSets.get(presumed.valueSet) as number;
  const hasNames = !/^column\d+$/.test(name);
  const isLastOdd = (series > 2 && series > others.length / 2) || (!presumed.isLikely && count > 2);
  const isRival = (other: Profile): boolean =>
    other.count < count ||
    (areNumbers && count > 2 && !other.areNumbers) ||
    (other === others[0] &&
      (isLastOdd ? other.count <= FEW_CLASSES : series > 1 && !hasNames && other.count === count));
  return others
    .slice(0, hasNames ? undefined : 1)
    .filter((other) => other.isLikely && valueSets.get(other.valueSet) === 1 && isRival(other));
}

/** `inputs` are the attributes, each with its index among the source's columns. */
export function checkClass(
  classes: NominalAttribute,
  column: Column,
  inputs: Map<number, Attribute>,
  isStated: boolean,
): void {
  const { name, index, rows, given, declared, source } = column;
  if (given || (declared === 'nominal' && isStated)) return;
  const presumed = profileOf(classes, index);
  const isLast = [...inputs.keys()].every((other) => other < index);
  const isScattered = presumed.isScattered && declared !== 'nominal';
  const isConstant = presumed.count === 1 && !isStated && !declared;
  if (!isScattered && !isConstant && (isStated || (isLast && CLASS_NAME.test(name)))) return;

  // A column of very many values is no class, and its first rows show that.
  const others = [...inputs].map(([other, attribute]) => {
    const head = attribute.values.subarray(0, MANY_ROWS);
    return profileOf(
      attribute.kind === 'numeric' && new Set(head).size > MANY_ROWS / 2
        ? { ...attribute, values: attribute.values.subarray(0, MANY_ROWS) }
        : attribute,
      other,
    );
  });
  const namesOf = (profiles: Profile[]): string[] => profiles.map((profile) => profile.name);
  const likely = namesOf(others.filter(({ isLikely }) => isLikely).sort((a, b) => a.count - b.count));
  if (isConstant)
    throw new ClassChoiceError(`${quoted(name)} is ${quoted(classes.symbols[0])} in every row`, likely, source);
  if (isScattered) {
    const finding = `the class ${quoted(name)} has ${presumed.count} different ${presumed.areNumbers ? 'numbers' : 'values'} in ${rows} rows`;
    const kind = presumed.areNumbers ? 'continuous' : 'like an identifier';
    throw new ClassChoiceError(
      `${finding}, so it looks ${kind} (if it is not, list it under \`nominal\`)`,
      likely,
      source,
    );
  }
  const rivals = rivalsOf(presumed, others, column);
  if (rivals.length > 0)
    throw new ClassChoiceError('no column is plainly the class', namesOf([presumed, ...rivals]), source);
  if (!isLast)
    source.notes.add(`took ${quoted(name)} as the class, though it is not the last column; \`class\` chooses another`);
}
