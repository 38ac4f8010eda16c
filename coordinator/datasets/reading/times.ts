import { InputError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/wording.ts';
import { plainNumber } from '../formats/numbers.ts';
import { locate } from '../formats/source.ts';
import type { Entry } from './collect.ts';
import type { Column } from './column.ts';

const CLOCK = /(?:(?:T|,? )(?<clock>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?) ?(?<zone>Z|UTC|[+-]\d\d:?\d\d)?)?/;
const DATE_FORMS = [
  /(?<year>\d{4})[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?/,
  /(?<day>\d\d?)[-/. ]+(?<month>\d\d?|[a-z]{3,9})[-/. ]+(?<year>\d{4})/,
  /(?<month>\d\d?|[a-z]{3,9})[-/ ](?<day>\d\d?)[-/, ]+(?<year>\d{4})/,
].map(({ source }) => new RegExp(`^${source}${CLOCK.source}$`, 'i'));

/** Milliseconds since 1970, or NaN. A time with no zone is in UTC, so that the machine's own changes nothing. */
function instantOf(text: string, form: RegExp): number {
  const { year, month, day = '1', clock = '0:00', zone = 'UTC' } = form.exec(text)?.groups ?? {};
  const date = `${month}/${day}/${year}`;
  // `Date` would take 30 February for a day of March.
  if (!year || new Date(`${date} UTC`).getUTCDate() !== Number(day)) return NaN;
  return Date.parse(`${date} ${clock.replace(/ ?([AP]M)/i, ' $1')} ${zone}`);
}

function ranksOf(values: number[]): number[] {
  const ranks = new Map([...new Set(values)].sort((a, b) => a - b).map((value, rank) => [value, rank]));
  return values.map((value) => ranks.get(value) as number);
}

/** Each entry's rank in time. All must be numbers, or all dates of one form. */
export function timeRanks(entries: Entry[], { name, source }: Column): number[] {
  const texts = entries.map(({ cell }) => String(cell).trim());
  const numbers = texts.map((text, index) =>
    plainNumber(text, typeof entries[index].cell === 'number' ? '.' : source.decimal),
  );
  const readings = [numbers];
  if (numbers.some(Number.isNaN))
    readings.push(...DATE_FORMS.map((form) => texts.map((text) => instantOf(text, form))));
  const refusal = (index: number, cause: string): InputError =>
    new InputError(
      `in the time column ${quoted(name)}, ${quoted(texts[index])} ${cause}; write dates as 2024-12-31`,
      locate(source, entries[index].line),
    );

  const [ranks, otherRanks] = readings.filter((values) => !values.some(Number.isNaN)).map(ranksOf);
  if (!ranks)
    throw refusal(
      Math.max(...readings.map((values) => values.findIndex(Number.isNaN))),
      'is no number or date, or not of the form above it',
    );
  const doubtful = otherRanks?.findIndex((rank, index) => rank !== ranks[index]) ?? -1;
  if (doubtful >= 0) throw refusal(doubtful, 'could have the day or the month first');
  return ranks;
}
