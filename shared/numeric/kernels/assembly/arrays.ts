// Arrays are addresses in the kernel's memory. The optimiser inlines all of these.

export function intAt(array: usize, index: usize): i32 {
  return load<i32>(array + index * 4);
}

export function setInt(array: usize, index: usize, value: i32): void {
  store<i32>(array + index * 4, value);
}

export function singleAt(array: usize, index: usize): f32 {
  return load<f32>(array + index * 4);
}

export function setSingle(array: usize, index: usize, value: f32): void {
  store<f32>(array + index * 4, value);
}

export function doubleAt(array: usize, index: usize): f64 {
  return load<f64>(array + index * 8);
}

export function setDouble(array: usize, index: usize, value: f64): void {
  store<f64>(array + index * 8, value);
}

/** Two neighbouring singles, as doubles. */
export function widened(address: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(address));
}
