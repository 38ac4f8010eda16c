import type { ReadOptions } from '../formats/read-options.ts';

export interface CatalogueEntry {
  /** With its prefix, as in `keel:glass`. */
  name: string;
  rows: number;
  /** Without the class and any identifier. */
  attributes: number;
  classes: number;
  /** The UCI datasets are downloaded from OpenML. */
  openmlId?: number;
  /** The class column where it is not the last, and identifier columns. */
  options?: ReadOptions;
}

function keel(name: string, rows: number, attributes: number, classes: number): CatalogueEntry {
  return { name: `keel:${name}`, rows, attributes, classes };
}

function uci(
  name: string,
  rows: number,
  attributes: number,
  classes: number,
  openmlId: number,
  options?: ReadOptions,
): CatalogueEntry {
  return { name: `uci:${name}`, rows, attributes, classes, openmlId, options };
}

/** The 80 datasets of Blachnik's meta-learning study (2017). */
export const catalogue: readonly CatalogueEntry[] = [
  keel('abalone', 4174, 8, 28),
  keel('appendicitis', 106, 7, 2),
  keel('automobile', 159, 25, 6),
  keel('balance', 625, 4, 3),
  keel('banana', 5300, 2, 2),
  keel('bands', 365, 19, 2),
  keel('breast', 277, 9, 2),
  keel('bupa', 345, 6, 2),
  keel('chess', 3196, 36, 2),
  keel('cleveland', 297, 13, 5),
  keel('coil2000', 9822, 85, 2),
  keel('crx', 653, 15, 2),
  keel('flare', 1066, 11, 6),
  keel('german', 1000, 20, 2),
  keel('glass', 214, 9, 6),
  keel('haberman', 306, 3, 2),
  keel('hayes-roth', 160, 4, 3),
  keel('heart', 270, 13, 2),
  keel('hepatitis', 80, 19, 2),
  keel('housevotes', 232, 16, 2),
  keel('ionosphere', 351, 33, 2),
  keel('iris', 150, 4, 3),
  keel('led7digit', 500, 7, 10),
  keel('letter', 20000, 16, 26),
  keel('magic', 19020, 10, 2),
  keel('mammographic', 830, 5, 2),
  keel('marketing', 6876, 13, 9),
  keel('monk-2', 432, 6, 2),
  keel('movement_libras', 360, 90, 15),
  keel('mushroom', 5644, 22, 2),
  keel('newthyroid', 215, 5, 3),
  keel('nursery', 12960, 8, 5),
  keel('optdigits', 5620, 64, 10),
  keel('page-blocks', 5472, 10, 5),
  keel('penbased', 10992, 16, 10),
  keel('phoneme', 5404, 5, 2),
  keel('pima', 768, 8, 2),
  keel('ring', 7400, 20, 2),
  keel('saheart', 462, 9, 2),
  keel('satimage', 6435, 36, 6),
  keel('segment', 2310, 19, 7),
  keel('shuttle', 57999, 9, 7),
  keel('sonar', 208, 60, 2),
  keel('spambase', 4597, 57, 2),
  keel('spectfheart', 267, 44, 2),
  keel('splice', 3190, 60, 3),
  keel('tae', 151, 5, 3),
  keel('texture', 5500, 40, 11),
  keel('thyroid', 7200, 21, 3),
  keel('titanic', 2201, 3, 2),
  keel('twonorm', 7400, 20, 2),
  keel('vehicle', 846, 18, 4),
  keel('vowel', 990, 13, 11),
  keel('wdbc', 569, 30, 2),
  keel('wine', 178, 13, 3),
  keel('wisconsin', 683, 9, 2),
  keel('yeast', 1484, 8, 10),
  keel('zoo', 101, 16, 7),
  uci('anneal', 898, 38, 5, 1),
  uci('car', 1728, 6, 4, 21),
  uci('cmc', 1473, 9, 3, 23),
  uci('ecoli', 336, 7, 8, 39),
  uci('flags', 194, 28, 8, 285, { class: 'religion', ignore: ['name'] }),
  uci('glass', 214, 9, 6, 41),
  uci('haberman', 306, 3, 2, 43),
  uci('kr-vs-kp', 3196, 36, 2, 3),
  uci('liver-disorders', 345, 6, 2, 8),
  uci('lymph', 148, 18, 4, 10),
  uci('mfeat-factors', 2000, 216, 10, 12),
  uci('mfeat-fourier', 2000, 76, 10, 14),
  uci('mfeat-karhunen', 2000, 64, 10, 16),
  uci('mfeat-morphological', 2000, 6, 10, 18),
  uci('mfeat-pixel', 2000, 240, 10, 20),
  uci('mfeat-zernike', 2000, 47, 10, 22),
  uci('monks-problems-1', 556, 6, 2, 333, { class: 'class' }),
  uci('monks-problems-3', 554, 6, 2, 335, { class: 'class' }),
  uci('promoters', 106, 57, 2, 164, { class: 'class', ignore: ['instance'] }),
  uci('spectrometer', 531, 101, 48, 313, { class: 'LRS-class', ignore: ['LRS-name'] }),
  uci('tic-tac-toe', 958, 9, 2, 50),
  uci('waveform-5000', 5000, 40, 3, 60),
];
