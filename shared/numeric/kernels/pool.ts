import { readPackageFile } from '../../package-files.ts';
import { Arena, type KernelMemory } from './arena.ts';

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

type Instance<Exports> = Exports & { memory: KernelMemory };

/** An instance of a kernel, which nothing else uses until this is disposed of. Declare it with `using`. */
export class Workspace<Exports> implements Disposable {
  readonly arena: Arena;
  readonly #giveBack: (instance: Instance<Exports>) => void;
  #instance: Instance<Exports> | undefined;

  constructor(instance: Instance<Exports>, giveBack: (instance: Instance<Exports>) => void) {
    this.arena = new Arena(instance.memory);
    this.#instance = instance;
    this.#giveBack = giveBack;
  }

  get kernel(): Exports {
    if (!this.#instance) throw new Error('A kernel was used after its workspace was disposed of.');
    return this.#instance;
  }

  [Symbol.dispose](): void {
    if (this.#instance) this.#giveBack(this.#instance);
    this.#instance = undefined;
  }
}

/**
 * Owns a thread's instances of `assembly/NAME.kernel.ts`. They are reused, since touching fresh pages costs more than
 * filling them. An instance's memory never shrinks, so an idle one beyond `keptBytes` may be collected as garbage.
 */
export class KernelPool<Exports> {
  readonly #name: string;
  readonly #keptBytes: number;
  readonly #idle: { deref(): Instance<Exports> | undefined }[] = [];
  #module?: object;

  constructor(name: string, { keptBytes = 0 } = {}) {
    this.#name = name;
    this.#keptBytes = keptBytes;
  }

  /** Its memory may hold old values. A workspace that is never disposed of costs a new instance, and nothing worse. */
  borrow(): Workspace<Exports> {
    return new Workspace(this.#idle.pop()?.deref() ?? this.#instantiate(), (instance) => {
      const isKept = instance.memory.buffer.byteLength <= this.#keptBytes;
      this.#idle.push(isKept ? { deref: () => instance } : new WeakRef(instance));
    });
  }

  #instantiate(): Instance<Exports> {
    this.#module ??= new WebAssembly.Module(readPackageFile(`dist/kernels/${this.#name}.wasm`));
    return new WebAssembly.Instance(this.#module).exports as Instance<Exports>;
  }
}
