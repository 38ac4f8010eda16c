import { expect, test } from 'vitest';
import { unknownName } from '../../shared/errors.ts';

test.each([
  ['roc-auc', ['mcc', 'kappa'], 'choose from "mcc", "kappa"'],
  ['kapa', ['mcc', 'kappa'], 'the nearest is "kappa", of "mcc", "kappa"'],
  ['x', ['mcc'], 'there is only "mcc"'],
  ['zz', [...'abcdefghijklmnopqrstuvwxyz'], 'the nearest is "z"'],
])('for the unknown name %s, a short list is shown whole', (name, known, hint) => {
  expect(unknownName('metric', name, known)).toBe(`metric "${name}" is unknown; ${hint}`);
});
