import { InputError, messageOf } from '../shared/errors.ts';
import { languageOf } from '../shared/plugins/finder.ts';
import { splitSetting } from './options.ts';

async function parsed(text: string): Promise<Record<string, unknown>> {
  try {
    return (await import('yaml')).parse(text, { prettyErrors: false });
  } catch (error) {
    throw new InputError(`${text} is not written as in a study: ${messageOf(error)}`);
  }
}

/** Python reads a number's text itself, and so keeps `1.0` apart from `1`. Lists are its own too. */
async function readValue(name: string, text: string, isPython: boolean): Promise<unknown> {
  if (/^\{\s*tune\b/.test(text) || (name === 'protect' && text.startsWith('['))) return parsed(text);
  if (text === 'true' || text === 'false') return text === 'true';
  const number = Number(text);
  const isSpoilt = (isPython || name === 'protect') && Number.isInteger(number) && String(number) !== text;
  return isSpoilt || !Number.isFinite(number) ? text : number;
}

/** What a command line names, as a study's entry. Built-in names have at most a dot before a digit, as in lvq2.1. */
export async function methodEntry(method: string, settings: readonly string[] = []): Promise<Record<string, unknown>> {
  const key = !/\.\D/.test(method) ? 'method' : languageOf(method) === 'python' ? 'python' : 'plugin';
  const entry = method.trimStart().startsWith('{') ? await parsed(method) : { [key]: method };
  for (const [name, text] of settings.map(splitSetting)) entry[name] = await readValue(name, text, 'python' in entry);
  return entry;
}
