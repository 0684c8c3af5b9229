// How the other files here reach a name. Each stops compiling when one that it lists goes.
import type { Spider } from "@crawl/core";

export type Includes<Union, Values extends Union> = Values;
/** A function's argument, by its position. The manual does not name these types. */
export type Argument<
  Fn extends ((...args: any) => unknown) | undefined,
  At extends number,
> = NonNullable<Parameters<NonNullable<Fn>>[At]>;
/** What a setting takes, apart from `true` and `false`. */
export type OptionsOf<Name extends keyof Spider> = Extract<Spider[Name], object>;
