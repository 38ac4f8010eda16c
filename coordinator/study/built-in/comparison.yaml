# Blachnik and Kordos, "Comparison of Instance Selection and Construction Methods with Various Classifiers", 2020.
# The protocol is the paper's, and optimistic. For a study of your own, delete the tuning, preprocess and copies lines.
name: comparison
folds: 10
tuning: best-of-grid
preprocess: whole-dataset
copies: apart
analysis: { baseline: No filter, alpha: 0.1, correction: none, bestRank: highest, marks: paper }
selectors:
  - { method: enn, label: ENN }
  - { method: renn, label: RENN }
  - { method: all-knn, variant: authors, label: ALL-KNN }
  - { method: hmn-e, label: HMNE }
  - { method: rnge, label: RNG }
  - { method: hmn-ei, label: HMNEI }
  - { method: cnn, label: CNN }
  - { method: mss, label: MSS }
  - { method: ib2, label: IB2 }
  - { method: icf, label: ICF }
  - { method: ccis, label: CCIS }
  - { method: drop2, label: DROP2 }
  - { method: drop5, label: DROP5 }
  - { method: drop1, label: DROP1 }
  - { method: drop3, label: DROP3 }
  - { method: glvq, keep: 0.1, label: GLVQ(0.1) }
  - { method: glvq, keep: 0.3, label: GLVQ(0.3) }
  - { method: lvq1, keep: 0.1, label: LVQ1(0.1) }
  - { method: lvq1, keep: 0.3, label: LVQ1(0.3) }
  - { method: lvq2.1, keep: 0.1, label: LVQ2.1(0.1) }
  - { method: lvq2.1, keep: 0.3, label: LVQ2.1(0.3) }
  - { method: k-means, keep: 0.1, label: k-Means(0.1) }
  - { method: k-means, keep: 0.3, label: k-Means(0.3) }
  - { method: random, keep: 0.1, label: Rnd(0.1) }
  - { method: random, keep: 0.3, label: Rnd(0.3) }
  - { method: none, label: No filter }
classifiers:
  - 1nn
  - { method: knn, k: { from: 1, to: 39, step: 2 } }
  - naive-bayes
  - glm
  - c4.5
  - { method: random-forest, trees: { from: 20, to: 100, step: 20 } }
  - { method: svm, C: [0.1, 1, 10, 100], gamma: [1, 3, 5, 7, 9] }
datasets:
  - keel:appendicitis
  - keel:balance
  - keel:banana
  - keel:bands
  - keel:bupa
  - keel:cleveland
  - keel:glass
  - keel:haberman
  - keel:hayes-roth
  - keel:heart
  - keel:hepatitis
  - keel:ionosphere
  - keel:iris
  - keel:led7digit
  - keel:mammographic
  - keel:marketing
  - keel:monk-2
  - keel:movement_libras
  - keel:newthyroid
  - keel:optdigits
  - keel:page-blocks
  - keel:phoneme
  - keel:pima
  - keel:ring
  - keel:satimage
  - keel:segment
  - keel:sonar
  - keel:spambase
  - keel:spectfheart
  - keel:tae
  - keel:texture
  - keel:thyroid
  - keel:titanic
  - keel:twonorm
  - keel:vehicle
  - keel:vowel
  - keel:wdbc
  - keel:wine
  - keel:wisconsin
  - keel:yeast
