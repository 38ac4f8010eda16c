import { findMethod } from '../method.ts';
import type { Classifier } from './classifier.ts';
import { naiveBayes } from './naive-bayes.ts';

export const classifiers: readonly Classifier[] = [naiveBayes];

export function findClassifier(name: string): Classifier {
  return findMethod('classifier', classifiers, name);
}
