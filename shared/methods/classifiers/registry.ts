import { findMethod } from '../method.ts';
import type { Classifier } from './classifier.ts';

export const classifiers: readonly Classifier[] = [];

export function findClassifier(name: string): Classifier {
  return findMethod('classifier', classifiers, name);
}
