# The study behind `protosift advise`: the grids of meta-learning and one for boosting, with encoding and scaling fitted inside each fold.
# "protosift meta-set" turns its output folder into a meta-set. For one of your own, replace the datasets.
name: meta-set
folds: 10
tuning: best-of-grid
preprocess: per-fold
copies: apart # Trials and sweep are split alike either way, and the models only map one to the other.
meta: { caseBMaxRows: 0 }
selectors: [none, enn, ib2]
classifiers:
  - { method: knn, k: { from: 1, to: 40 } }
  - { method: svm, C: [0.001, 0.01, 0.1, 1, 10, 100], gamma: { from: 0.05, to: 0.6, step: 0.05 } }
  - { method: random-forest, trees: { from: 10, to: 100, step: 10 } }
  - { method: boosting, trees: { from: 10, to: 100, step: 10 }, minLeafRows: 20 }
datasets:
  - uci:anneal
  - keel:appendicitis
  - keel:balance
  - keel:banana
  - keel:bands
  - keel:bupa
  - uci:car
  - keel:cleveland
  - uci:cmc
  - keel:coil2000
  - uci:ecoli
  - uci:flags
  - uci:glass
  - keel:glass
  - uci:haberman
  - keel:haberman
  - keel:hayes-roth
  - keel:heart
  - keel:hepatitis
  - keel:ionosphere
  - keel:iris
  - uci:kr-vs-kp
  - keel:led7digit
  - keel:letter
  - uci:liver-disorders
  - uci:lymph
  - keel:magic
  - keel:mammographic
  - keel:marketing
  - uci:mfeat-factors
  - uci:mfeat-fourier
  - uci:mfeat-karhunen
  - uci:mfeat-morphological
  - uci:mfeat-pixel
  - uci:mfeat-zernike
  - uci:promoters
  - keel:monk-2
  - uci:monks-problems-1
  - uci:monks-problems-3
  - keel:movement_libras
  - keel:newthyroid
  - keel:optdigits
  - keel:page-blocks
  - keel:penbased
  - keel:phoneme
  - keel:pima
  - keel:ring
  - keel:satimage
  - keel:segment
  - keel:shuttle
  - keel:sonar
  - keel:spambase
  - keel:spectfheart
  - uci:spectrometer
  - keel:tae
  - keel:texture
  - keel:thyroid
  - uci:tic-tac-toe
  - keel:titanic
  - keel:twonorm
  - keel:vehicle
  - keel:vowel
  - uci:waveform-5000
  - keel:wdbc
  - keel:wine
  - keel:wisconsin
  - keel:yeast
  - keel:abalone
  - keel:automobile
  - keel:breast
  - keel:chess
  - keel:crx
  - keel:flare
  - keel:german
  - keel:housevotes
  - keel:mushroom
  - keel:nursery
  - keel:saheart
  - keel:splice
  - keel:zoo
