const abandoned: unknown[] = [];

/**
 * A killed run's outputs are never closed, and the garbage collector would complain of their open
 * files. This module outlives the test file, as a list in that file would not.
 */
export function abandon(outputs: unknown): void {
  abandoned.push(outputs);
}
