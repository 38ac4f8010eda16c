import { readPackageFile } from '../../package-files.ts';

export interface KernelMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

const compiled = new Map<string, object>();

/** A new instance of `assembly/NAME.kernel.ts`. Its memory never shrinks, and is freed only with the instance. */
export function loadKernel<Exports>(name: string): Exports & { memory: KernelMemory } {
  const module = compiled.get(name) ?? new WebAssembly.Module(readPackageFile(`dist/kernels/${name}.wasm`));
  compiled.set(name, module);
  return new WebAssembly.Instance(module).exports as Exports & { memory: KernelMemory };
}

const reusable = new Map<string, WeakRef<{ memory: KernelMemory }>>();

/** The instance that was handed out last, unless nothing held it and its memory has been collected. */
export function reuseKernel<Exports>(name: string): Exports & { memory: KernelMemory } {
  const kernel = reusable.get(name)?.deref() ?? loadKernel(name);
  reusable.set(name, new WeakRef(kernel));
  return kernel as Exports & { memory: KernelMemory };
}
