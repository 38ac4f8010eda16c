# Blachnik, "Instance Selection for Classifier Performance Estimation in Meta Learning", 2017.
# The protocol is the paper's, and optimistic. For a study of your own, delete the tuning, preprocess and copies lines.
name: meta-learning
folds: 10
tuning: best-of-grid
preprocess: whole-dataset
copies: apart
meta: { caseBMaxRows: 5000, trials: false }
selectors:
  - { method: none, label: No filter }
  - { method: cnn, label: CNN }
  - { method: enn, label: ENN }
  - { method: renn, label: RENN }
  - { method: all-knn, variant: authors, label: All-kNN }
  - { method: ib2, label: IB2 }
  - { method: gge, label: GGE }
  - { method: rnge, label: RNGE }
  - { method: drop1, k: 3, label: Drop 1 (k=3) }
  - { method: drop1, k: 1, label: Drop 1 (k=1) }
  - { method: drop5, k: 3, label: Drop 5 (k=3) }
  - { method: drop5, k: 1, label: Drop 5 (k=1) }
  - { method: icf, label: ICF }
  - { method: mss, label: MSS }
classifiers:
  - { method: knn, k: { from: 1, to: 40 } }
  - { method: svm, C: [0.001, 0.01, 0.1, 1, 10, 100], gamma: { from: 0.05, to: 0.6, step: 0.05 } }
  - { method: random-forest, trees: { from: 10, to: 100, step: 10 } }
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
