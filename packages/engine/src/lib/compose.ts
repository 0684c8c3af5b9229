/** Does its part of some work, and calls `next` for the rest: any number of times, or not at all. */
export type Step<In, Out> = (input: In, next: (input: In) => Promise<Out>) => Promise<Out>;

/** Joins steps into one function. The first is the outermost, and `undefined` is passed over. */
export function compose<In, Out>(
  steps: readonly (Step<In, Out> | undefined)[],
  last: (input: In) => Promise<Out>,
): (input: In) => Promise<Out> {
  return steps.reduceRight<typeof last>(
    (next, step) => (step ? (input) => step(input, next) : next),
    last,
  );
}
