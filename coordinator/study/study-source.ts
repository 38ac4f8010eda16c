import { readFileSync, statSync } from 'node:fs';
import { dirname, parse as parsePath } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf, unknownName } from '../../shared/errors.ts';
import { STUDY_LIMITS } from './limits.ts';

export type KeyPath = readonly PropertyKey[];

/** A study before it is checked, which knows where each of its parts was written. */
export interface StudySource {
  value: unknown;
  /** As its file has it. */
  written?: { file: string; text: string };
  /** What its paths are relative to. */
  folder: string;
  defaultName: string;
  mistake(path: KeyPath, cause: string): InputError;
  /** Whether the number there was written like 1.0, and not like 1. */
  isFloat?(path: KeyPath): boolean;
}

/** Where the key or entry at `path` starts, or else the nearest thing around it. */
function offsetOf(document: Document, path: KeyPath): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const isWanted = ({ key }: { key: unknown }): boolean => isScalar(key) && String(key.value) === path.at(-1);
  const node = isMap(parent) ? parent.items.find(isWanted)?.key : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

function readText(file: string): string {
  try {
    if (statSync(file).size > STUDY_LIMITS.fileBytes) throw new Error(`it is over ${STUDY_LIMITS.fileBytes} bytes`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new InputError(`cannot be read as a study in UTF-8: ${messageOf(error)}`, { file });
  }
}

/** YAML, of which JSON is a part. */
export function readStudyFile(file: string): StudySource {
  const lineCounter = new LineCounter();
  const text = readText(file);
  const options = { prettyErrors: false, merge: true, logLevel: 'error' } as const;
  const document = parseDocument(text, { ...options, lineCounter });
  const mistakeAt = (offset: number, cause: string): InputError =>
    new InputError(cause, { file, line: Math.max(1, lineCounter.linePos(offset).line) });
  const [error] = document.errors;
  if (error) throw mistakeAt(error.pos[0], error.message);
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw mistakeAt(
        alias.range?.[0] ?? 0,
        `*${alias.source} names no anchor; a glob that starts with * needs quotes`,
      );
    },
  });
  const mistake = (path: KeyPath, cause: string): InputError => mistakeAt(offsetOf(document, path), cause);
  let withBigInts: unknown;
  const isFloat = (path: KeyPath): boolean => {
    withBigInts ??= parseDocument(text, { ...options, intAsBigInt: true }).toJS();
    return typeof path.reduce((value, key) => Object(value)[key], withBigInts) === 'number';
  };
  try {
    return {
      value: document.toJS(),
      written: { file, text },
      folder: dirname(file),
      defaultName: parsePath(file).name,
      mistake,
      isFloat,
    };
  } catch (error) {
    throw new InputError(messageOf(error), { file });
  }
}

/** A study given as an object, with paths relative to the working folder. */
export function studyFromValue(value: unknown): StudySource {
  const mistake = (path: KeyPath, cause: string): InputError =>
    new InputError(cause, { file: ['study', ...path].join('.') });
  return { value, folder: '.', defaultName: 'study', mistake };
}

/** For a part of a study that is given by itself, and so has no place to name. */
export const argumentSource: StudySource = { ...studyFromValue({}), mistake: (_path, cause) => new InputError(cause) };

/** The keys that are allowed at `path` inside `schema`. */
function keysAt(schema: z.core.$ZodType, path: KeyPath): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (!(schema instanceof z.ZodObject)) return [];
  return path.length === 0 ? Object.keys(schema.shape) : keysAt(schema.shape[String(path[0])], path.slice(1));
}

const TYPE_NAMES: Record<string, string> = {
  object: 'a set of keys and values',
  array: 'a list, as in [a, b]',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  string: 'text',
};

/** A key that belongs one level down, as `metric` does, is no misspelling. */
function unknownKey(schema: z.core.$ZodType, path: KeyPath, key: string): string {
  const keys = keysAt(schema, path);
  const parent = keys.find((other) => keysAt(schema, [...path, other]).includes(key));
  return parent ? `key "${key}" belongs under ${parent}` : unknownName('key', key, keys);
}

function causeOf(issue: z.core.$ZodIssue, subject: string): string {
  if (issue.input === undefined) return `${subject} is missing`;
  if (issue.code === 'invalid_value') return unknownName(subject, String(issue.input), issue.values.map(String));
  const isQuotedNumber = typeof issue.input === 'string' && /^-?\d+(\.\d+)?$/.test(issue.input);
  if (issue.message.startsWith('must'))
    return `${subject} ${issue.message}${isQuotedNumber && issue.message.includes('number') ? ', without quotes' : ''}`;
  if (issue.code === 'too_small' && typeof issue.input === 'number')
    return `${subject} must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
  if (issue.code !== 'invalid_type') return `${subject}: ${issue.message}`;
  return `${subject} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
}

/** Checks `value`, which stands at `path` of the study. */
export function checked<Value>(
  source: StudySource,
  schema: z.ZodType<Value>,
  value: unknown,
  path: KeyPath = [],
): Value {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  // A misspelt key also shows as a missing one, and is the better clue.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const where = [...path, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    throw source.mistake([...where, issue.keys[0]], unknownKey(schema, issue.path, issue.keys[0]));
  }
  const key = where.findLast((part) => typeof part === 'string') ?? 'the study';
  throw source.mistake(where, causeOf(issue, typeof where.at(-1) === 'number' ? `an entry of ${key}` : key));
}
