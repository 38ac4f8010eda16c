import { findMethod } from '../method.ts';
import { boosting } from './boosting.ts';
import { c45 } from './c45.ts';
import type { Classifier } from './classifier.ts';
import { glm } from './glm.ts';
import { knn, oneNn } from './knn.ts';
import { libsvm } from './libsvm.ts';
import { mlKnn } from './ml-knn.ts';
import { mlRandomForest } from './ml-random-forest.ts';
import { naiveBayes } from './naive-bayes.ts';
import { randomForest } from './random-forest.ts';
import { svm } from './svm.ts';

export const classifiers: readonly Classifier[] = [
  oneNn,
  knn,
  naiveBayes,
  glm,
  c45,
  randomForest,
  boosting,
  svm,
  libsvm,
  mlKnn,
  mlRandomForest,
];

export function findClassifier(name: string): Classifier {
  return findMethod('classifier', classifiers, name);
}
