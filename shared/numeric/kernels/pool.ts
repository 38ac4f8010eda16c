import { readPackageFile } from '../../package-files.ts';
import { Arena, type KernelMemory } from './arena.ts';

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => KernelMemory;
};

const modules = new Map<string, object>();

/** A new instance of `assembly/NAME.kernel.ts`. A kernel called `shared-NAME` needs a `sharedKernelMemory`. */
export function instantiate<Exports>(name: string, memory?: KernelMemory): Exports {
  const module = modules.get(name) ?? new WebAssembly.Module(readPackageFile(`dist/kernels/${name}.wasm`));
  modules.set(name, module);
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}

export function sharedKernelMemory(): KernelMemory {
  return new WebAssembly.Memory({ initial: 1, maximum: 65_536, shared: true });
}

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

  constructor(name: string, { keptBytes = 0 } = {}) {
    this.#name = name;
    this.#keptBytes = keptBytes;
  }

  /** Its memory may hold old values. A workspace that is never disposed of costs a new instance, and nothing worse. */
  borrow(): Workspace<Exports> {
    return new Workspace(this.#idle.pop()?.deref() ?? instantiate<Instance<Exports>>(this.#name), (instance) => {
      const isKept = instance.memory.buffer.byteLength <= this.#keptBytes;
      this.#idle.push(isKept ? { deref: () => instance } : new WeakRef(instance));
    });
  }
}
