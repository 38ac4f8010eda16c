import type { Random } from '../../../shared/numeric/random.ts';

type Row = (string | number)[];

/** A small table in memory, whose last column is the class. */
export interface DemoRows {
  names: string[];
  nominal: string[];
  rows: Row[];
}

const SAMPLE_ROWS = 600;

function listOf<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function numbered(stem: string, count: number): string[] {
  return listOf(count, (index) => `${stem}${index + 1}`);
}

/** Every way to give attribute i a value from 1 to `sizes[i]`. */
function combinations(sizes: number[]): number[][] {
  return sizes.reduce<number[][]>((rows, size) => rows.flatMap((row) => listOf(size, (at) => [...row, at + 1])), [[]]);
}

/** Marsaglia's polar method. */
function normal(random: Random): number {
  const [u, v] = [2 * random.uniform() - 1, 2 * random.uniform() - 1];
  const square = u * u + v * v;
  return square > 0 && square < 1 ? u * Math.sqrt((-2 * Math.log(square)) / square) : normal(random);
}

/** Classes take turns. Four decimals hide any last-bit difference between engines' logarithms. */
function sample(width: number, classes: number, draw: (label: number) => number[]): DemoRows {
  const rounded = (value: number): number => Math.round(value * 10_000) / 10_000;
  const rows = listOf(SAMPLE_ROWS, (row) => [...draw(row % classes).map(rounded), row % classes]);
  return { names: [...numbered('x', width), 'class'], nominal: [], rows };
}

export function balanceScale(): DemoRows {
  const rows = combinations([5, 5, 5, 5]).map((row) => [
    ...row,
    'RBL'[Math.sign(row[0] * row[1] - row[2] * row[3]) + 1],
  ]);
  return { names: ['left-weight', 'left-distance', 'right-weight', 'right-distance', 'class'], nominal: [], rows };
}

/** All 432 robots, without the label noise of the third problem's training set. */
function monks(isMember: (a: number[]) => boolean): () => DemoRows {
  const inputs = numbered('a', 6);
  return () => ({
    names: [...inputs, 'class'],
    nominal: inputs,
    rows: combinations([3, 3, 2, 3, 4, 2]).map((a) => [...a, Number(isMember(a))]),
  });
}

export const monks1 = monks(([a1, a2, , , a5]) => a1 === a2 || a5 === 1);
export const monks2 = monks((a) => a.filter((value) => value === 1).length === 2);
export const monks3 = monks(([, a2, , a4, a5]) => (a5 === 3 && a4 === 1) || (a5 !== 4 && a2 !== 3));

/** Every board on which a game that x began can end. */
export function ticTacToe(): DemoRows {
  const lines = ['012', '345', '678', '036', '147', '258', '048', '246'].map((line) => [...line].map(Number));
  const seen = new Set<string>();
  const rows: Row[] = [];
  const play = (board: string, mover: string): void => {
    if (seen.has(board)) return;
    seen.add(board);
    const hasWon = (player: string): boolean => lines.some((line) => line.every((square) => board[square] === player));
    if (hasWon('x') || hasWon('o') || !board.includes('b'))
      rows.push([...board, hasWon('x') ? 'positive' : 'negative']);
    else
      for (const { index } of board.matchAll(/b/g))
        play(board.slice(0, index) + mover + board.slice(index + 1), mover === 'x' ? 'o' : 'x');
  };
  play('bbbbbbbbb', 'x');
  const squares = ['top', 'middle', 'bottom'].flatMap((row) => ['left', 'middle', 'right'].map((at) => `${row}-${at}`));
  return { names: [...squares, 'class'], nominal: squares, rows };
}

/** A digit's seven segments, each wrong one time in ten. */
export function led(random: Random): DemoRows {
  const digits = '1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011'.split(' ');
  return sample(7, 10, (digit) => [...digits[digit]].map((lit) => Number(lit) ^ Number(random.below(10) === 0)));
}

export function twonorm(random: Random): DemoRows {
  const shift = 2 / Math.sqrt(20);
  return sample(20, 2, (label) => listOf(20, () => normal(random) + (label === 0 ? shift : -shift)));
}

export function ringnorm(random: Random): DemoRows {
  const shift = 1 / Math.sqrt(20);
  return sample(20, 2, (label) => listOf(20, () => (label === 0 ? 2 * normal(random) : normal(random) + shift)));
}

/** Each class blends two of three triangular waves, under unit noise. */
export function waveform(random: Random): DemoRows {
  const peaks = [
    [11, 15],
    [11, 7],
    [15, 7],
  ];
  return sample(21, 3, (label) => {
    const share = random.uniform();
    return listOf(21, (index) => {
      const [first, second] = peaks[label].map((peak) => Math.max(6 - Math.abs(index + 1 - peak), 0));
      return share * first + (1 - share) * second + normal(random);
    });
  });
}
