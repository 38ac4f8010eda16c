# A quick tour that needs no download. Iris is Fisher's data; the others are generated from their public definitions.
name: demo
folds: 5
datasets:
  - builtin:iris
  - generated:balance-scale
  - generated:monks-1
  - generated:monks-2
  - generated:monks-3
  - generated:tic-tac-toe
  - generated:led
  - generated:twonorm
  - generated:ringnorm
  - generated:waveform
selectors:
  - none
  - enn
  - cnn
  - ib2
  - { method: random, keep: 0.3, label: random-0.3 }
  - { method: random, keep: 0.1, label: random-0.1 }
  - { method: guided, keep: 0.1, label: guided-0.1 }
classifiers:
  - 1nn
  - knn
  - naive-bayes
  - { method: random-forest, trees: 50 }
  - { method: svm, C: [1, 10, 100], gamma: [0.1, 1] }
