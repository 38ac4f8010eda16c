import { areWithin } from './columnar.ts';
import type { Cell } from './source.ts';

/** One of NumPy's types, little-endian. Items start at a multiple of their size. */
export interface ItemType {
  bytes: number;
  /** Whether 4 bytes hold each of its values. */
  isSingle?: boolean;
  decode(items: Buffer): ArrayLike<number> | Cell[];
  /** Gives the function that sets one of these items. */
  encoder(items: Buffer): (index: number, cell: Cell) => void;
}

const VIEWS = {
  b1: Uint8Array,
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

function viewOf(code: keyof typeof VIEWS, { buffer, byteOffset, length }: Buffer) {
  return new VIEWS[code](buffer as ArrayBuffer, byteOffset, length / VIEWS[code].BYTES_PER_ELEMENT);
}

/** 64-bit integers as doubles. Reading them by halves spares making a BigInt of each. */
export function wholeNumbers({ buffer, byteOffset, byteLength }: ArrayBufferView, isSigned: boolean): Float64Array {
  const halves = new Int32Array(buffer, byteOffset, byteLength / 4);
  const numbers = new Float64Array(byteLength / 8);
  for (let index = 0; index < numbers.length; index++) {
    const high = halves[2 * index + 1];
    numbers[index] = (isSigned ? high : high >>> 0) * 2 ** 32 + (halves[2 * index] >>> 0);
  }
  return numbers;
}

/** Whole numbers that a double cannot hold, such as hashes, are kept as digits. */
export function exactCell(whole: bigint): Cell {
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole);
}

function longType(isSigned: boolean, isExact: boolean): ItemType {
  const longsOf = ({ buffer, byteOffset, length }: Buffer) =>
    new (isSigned ? BigInt64Array : BigUint64Array)(buffer as ArrayBuffer, byteOffset, length / 8);
  return {
    bytes: 8,
    decode: (items) => {
      const numbers = wholeNumbers(items, isSigned);
      return !isExact || areWithin(Number.MAX_SAFE_INTEGER, numbers) ? numbers : Array.from(longsOf(items), exactCell);
    },
    encoder: (items) => {
      const longs = longsOf(items);
      return (index, cell) => {
        longs[index] = BigInt(cell ?? 0);
      };
    },
  };
}

let half: ItemType | undefined;

function halfType(): ItemType {
  const numbers = Float32Array.from({ length: 1 << 16 }, (_, bits) => {
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
    if (exponent === 31) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
  });
  return {
    bytes: 2,
    isSingle: true,
    decode: (items) => new Float32Array(viewOf('u2', items)).map((bits) => numbers[bits]),
    encoder: (items) => {
      const bitsOf = new Map(Array.from(numbers, (number, bits) => [number, number === 0 ? 0 : bits]));
      return (index, cell) => items.writeUInt16LE(bitsOf.get(Number(cell ?? NaN)) as number, 2 * index);
    },
  };
}

/** Text of a fixed length, padded with zeros: UTF-32 for `U`, and bytes for `S`. */
function textType(isUnicode: boolean, length: number): ItemType {
  const code = isUnicode ? 'u4' : 'u1';
  return {
    bytes: length * (isUnicode ? 4 : 1),
    decode: (items) => {
      const units = viewOf(code, items);
      return Array.from({ length: units.length / length }, (_, index) => {
        const item = units.subarray(index * length, (index + 1) * length);
        return (isUnicode ? String.fromCodePoint(...item) : Buffer.from(item as Uint8Array).toString()).replace(
          /\0+$/,
          '',
        );
      });
    },
    encoder: (items) => {
      const units = viewOf(code, items);
      const unitsOf = (text: string) =>
        isUnicode ? Array.from(text, (letter) => letter.codePointAt(0) ?? 0) : Buffer.from(text);
      return (index, cell) => units.set(unitsOf(String(cell ?? '')), index * length);
    },
  };
}

/** `code` is a dtype without its byte order, such as `f4`. `isExact` is for labels and identifiers. */
export function itemType(code: string, isExact: boolean): ItemType | undefined {
  if (/^[US][1-9]\d{0,3}$/.test(code)) return textType(code[0] === 'U', Number(code.slice(1)));
  if (code === 'i8' || code === 'u8') return longType(code === 'i8', isExact);
  if (code === 'f2') {
    half ??= halfType();
    return half;
  }
  if (!Object.hasOwn(VIEWS, code)) return undefined;
  const view = code as keyof typeof VIEWS;
  const bytes = VIEWS[view].BYTES_PER_ELEMENT;
  return {
    bytes,
    isSingle: bytes < 4 || code === 'f4',
    decode: (items) => viewOf(view, items),
    encoder: (items) => {
      const numbers = viewOf(view, items);
      return (index, cell) => {
        numbers[index] = Number(cell ?? NaN);
      };
    },
  };
}
