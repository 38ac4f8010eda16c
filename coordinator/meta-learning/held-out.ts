/** For each item, the estimate of a model that was trained on the other folds. */
export function heldOut<Item, Estimate>(
  items: readonly Item[],
  foldOf: ArrayLike<number>,
  train: (known: Item[]) => (item: Item) => Estimate,
): Estimate[] {
  const models = new Map<number, (item: Item) => Estimate>();
  return items.map((item, index) => {
    const fold = foldOf[index];
    const model = models.get(fold) ?? train(items.filter((_, other) => foldOf[other] !== fold));
    models.set(fold, model);
    return model(item);
  });
}
