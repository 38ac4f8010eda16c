# The best classic filters, today's baselines and guided, at five budgets, with and without label noise.
# The protocol is the default one. Each classifier has one fixed setting, since a grid would cost five times as much.
name: frontier
folds: 3
noise: [0, 0.2]
selectors:
  - none
  - { method: random, keep: &budgets [0.02, 0.05, 0.1, 0.3, 0.5] }
  - { method: guided, keep: *budgets }
  - { method: k-means, keep: *budgets }
  - { method: glvq, keep: *budgets }
  - { method: k-center, keep: *budgets }
  - { method: facility-location, keep: *budgets }
  - { method: twinning, keep: *budgets }
  - { method: knn-shapley, keep: *budgets }
  - { method: hardness, keep: *budgets }
  - { method: uncertainty, keep: *budgets }
  - { method: rmhc, keep: *budgets }
  - enn
  - hmn-ei
  - drop3
  - confident
  - near-miss
  - oss
  - ncr
  - ldis
  - ssma
classifiers:
  - 1nn
  - { method: knn, k: 5 }
  - naive-bayes
  - glm
  - c4.5
  - { method: random-forest, trees: 50 }
  - { method: boosting, trees: 30, minLeafRows: 2 }
  - { method: svm, C: 10, gamma: 1 }
# Those of the comparison's 40 with at least 400 rows and fewer than 5,500. guided was developed on none of them.
datasets:
  - keel:balance
  - keel:banana
  - keel:led7digit
  - keel:mammographic
  - keel:monk-2
  - keel:page-blocks
  - keel:phoneme
  - keel:pima
  - keel:segment
  - keel:spambase
  - keel:titanic
  - keel:vehicle
  - keel:vowel
  - keel:wdbc
  - keel:wisconsin
  - keel:yeast
