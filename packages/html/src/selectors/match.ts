/** What a query finds: an element or comment of the tree, or the value of a text or attribute. */
export type Match = number | string;

export function badQuery(language: string, query: unknown, cause: unknown): SyntaxError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new SyntaxError(`Bad ${language} ${quote(query)}: ${reason}`, { cause });
}

function quote(query: unknown): string {
  return typeof query === "string" ? `"${query}"` : String(query);
}
