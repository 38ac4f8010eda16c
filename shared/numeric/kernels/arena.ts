export interface KernelMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

const PAGE_BYTES = 65_536;
const VECTOR_BYTES = 16;
const CACHE_LINE_BYTES = 64;
/** The first page holds a kernel's constants. */
const FIRST_ADDRESS = PAGE_BYTES;

/** The most that a tree kernel may lay out: its addresses must stay below 2 GiB. */
export const MOST_KERNEL_BYTES = 2000 * (1 << 20);

/** Lays arrays out in a kernel's memory. Growing it detaches earlier views, so reserve first and view afterwards. */
export class Arena {
  readonly #memory: KernelMemory;
  #end = FIRST_ADDRESS;

  constructor(memory: KernelMemory) {
    this.#memory = memory;
  }

  /** The address of `bytes` bytes, which may hold old values. A vector past their end may be read. */
  reserve(bytes: number): number {
    const address = this.#end;
    this.#end += Math.ceil(bytes / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    const lacking = this.#end + VECTOR_BYTES - this.#memory.buffer.byteLength;
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE_BYTES));
    return address;
  }

  /** The address of a copy of `array`, with room after it to read a whole vector. */
  store(array: ArrayBufferView): number {
    const address = this.reserve(array.byteLength + VECTOR_BYTES);
    this.u8(address, array.byteLength).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return address;
  }

  f64(address: number, length: number): Float64Array {
    return new Float64Array(this.#memory.buffer, address, length);
  }

  f32(address: number, length: number): Float32Array {
    return new Float32Array(this.#memory.buffer, address, length);
  }

  u8(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, address, length);
  }

  i32(address: number, length: number): Int32Array {
    return new Int32Array(this.#memory.buffer, address, length);
  }
}
