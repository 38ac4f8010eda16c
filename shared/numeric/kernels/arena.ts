import type { KernelMemory } from './load.ts';

const PAGE_BYTES = 65_536;
const CACHE_LINE_BYTES = 64;
/** The first page holds a kernel's constants. */
const FIRST_ADDRESS = PAGE_BYTES;

/** Lays arrays out in a kernel's memory. Growing it detaches earlier views, so reserve first and view afterwards. */
export class Arena {
  readonly #memory: KernelMemory;
  #end = FIRST_ADDRESS;

  constructor(memory: KernelMemory) {
    this.#memory = memory;
  }

  /** The address of `bytes` bytes, which may hold old values. */
  reserve(bytes: number): number {
    const address = this.#end;
    this.#end += Math.ceil(bytes / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    const lacking = this.#end - this.#memory.buffer.byteLength;
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE_BYTES));
    return address;
  }

  /** Frees `address` and all that was reserved after it; with no address, everything. */
  release(address = FIRST_ADDRESS): void {
    this.#end = address;
  }

  f64(address: number, length: number): Float64Array {
    return new Float64Array(this.#memory.buffer, address, length);
  }

  f32(address: number, length: number): Float32Array {
    return new Float32Array(this.#memory.buffer, address, length);
  }

  i32(address: number, length: number): Int32Array {
    return new Int32Array(this.#memory.buffer, address, length);
  }
}
