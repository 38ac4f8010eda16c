export type Features = Record<string, number>;

/** 0 where the denominator is as good as 0, so that every feature is finite. */
export function ratio(numerator: number, denominator: number): number {
  return denominator < 1e-12 ? 0 : numerator / denominator;
}

export function meanOf(values: readonly number[]): number {
  return ratio(
    values.reduce((sum, value) => sum + value, 0),
    values.length,
  );
}

/** Four features for each named collection, all 0 for an empty one. */
export function summarise(collections: Record<string, readonly number[]>): Features {
  const features: Features = {};
  for (const [name, values] of Object.entries(collections)) {
    const sorted = Float64Array.from(values).sort();
    const mean = meanOf(values);
    const squares = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0);
    features[`${name}.min`] = sorted.at(0) ?? 0;
    features[`${name}.max`] = sorted.at(-1) ?? 0;
    features[`${name}.mean`] = mean;
    features[`${name}.sd`] = Math.sqrt(ratio(squares, values.length - 1));
  }
  return features;
}
