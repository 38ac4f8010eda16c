interface ArrayKind<Array> {
  new (buffer: ArrayBufferLike): Array;
  BYTES_PER_ELEMENT: number;
}

/** Zeros that other threads can be handed without a copy. The garbage collector does not feel their weight. */
export function sharedArray<Array>(kind: ArrayKind<Array>, length: number): Array {
  return new kind(new SharedArrayBuffer(length * kind.BYTES_PER_ELEMENT));
}

/** Zeros that are shared if `model` is. */
export function arrayLike<Array>(model: ArrayBufferView, kind: ArrayKind<Array>, length: number): Array {
  if (model.buffer instanceof SharedArrayBuffer) return sharedArray(kind, length);
  return new kind(new ArrayBuffer(length * kind.BYTES_PER_ELEMENT));
}

export function asShared(values: Float64Array): Float64Array {
  if (values.buffer instanceof SharedArrayBuffer) return values;
  const copy = sharedArray(Float64Array, values.length);
  copy.set(values);
  return copy;
}
