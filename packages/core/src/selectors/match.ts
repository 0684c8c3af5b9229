import { messageOf } from "../checks/message-of.js";

/** What a query finds: an element or comment of the tree, or the value of a text or attribute. */
export type Match = number | string;

export function badQuery(language: string, query: unknown, cause: unknown): SyntaxError {
  const reason = messageOf(cause);
  return new SyntaxError(`Bad ${language} ${quote(query)}: ${reason}`, { cause });
}

function quote(query: unknown): string {
  return typeof query === "string" ? `"${query}"` : String(query);
}
