// The neighbours kernel on a memory that threads share: one builds the tree, and all of them search it.

export * from './neighbours.kernel';
