/** Far more than the queries that a spider's source spells out. */
const MAX_QUERIES = 500;

/** Compiles each query once. It is bounded, since a spider may build queries from what it reads. */
export function cacheQueries<Compiled>(
  compile: (query: string) => Compiled,
): (query: string) => Compiled {
  const cache = new Map<string, Compiled>();
  return (query) => {
    let compiled = cache.get(query);
    if (compiled === undefined) {
      if (cache.size === MAX_QUERIES) cache.clear();
      cache.set(query, (compiled = compile(query)));
    }
    return compiled;
  };
}
