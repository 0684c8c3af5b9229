import { Selector } from "@crawl/html";
import { Request } from "../request/request.js";
import { Response } from "../response/response.js";

/** The values that a callback gives, whichever way it gives them. Pass each to `checkResult`. */
export async function resultsOf(
  returned: unknown,
): Promise<Iterable<unknown> | AsyncIterable<unknown>> {
  const results = await returned;
  return isSequence(results) ? results : [results];
}

/** A request, an item, or `undefined` for a value that stands for nothing. Throws on a mistake. */
export function checkResult(value: unknown): Request | object | undefined {
  if (value instanceof Request) return value;
  if (value === undefined || value === null) return undefined;
  const mistake = mistakeIn(value);
  if (mistake) throw new TypeError(mistake);
  return value;
}

/** Names fetch's `Request`, which is what a spider gets when it forgets to import ours. */
export function checkNotFetchRequest(value: unknown): void {
  if (isFetchRequest(value)) throw new TypeError(FORGOTTEN_IMPORT);
}

const FORGOTTEN_IMPORT =
  'The spider gave fetch\'s global Request. Add: import { Request } from "@crawl/core".';

function mistakeIn(value: unknown): string | undefined {
  if (typeof value !== "object") {
    const fix = "Yield an object such as { value }, or response.follow(href) for a link.";
    return `The spider yielded a ${typeof value}, which is neither an item nor a Request. ${fix}`;
  }
  if (isFetchRequest(value)) return FORGOTTEN_IMPORT;
  if (isSequence(value))
    return "The spider yielded a list. Write yield* to give each of its values.";
  if (value instanceof Response) {
    return "The spider yielded a Response. Yield an item made from it, such as { url: response.url }.";
  }
  if (value instanceof Selector || value instanceof URL) {
    const kind = value instanceof URL ? "URL" : "Selector";
    return `The spider yielded a ${kind}. Yield an item made from it, or response.follow() of it.`;
  }
  return undefined;
}

// Tested by its string tag, because touching the global makes Node load its whole fetch implementation.
function isFetchRequest(value: unknown): boolean {
  return Object.prototype.toString.call(value) === "[object Request]";
}

export function isSequence(value: unknown): value is Iterable<unknown> | AsyncIterable<unknown> {
  if (typeof value !== "object" || value === null || value instanceof Map) return false;
  return Symbol.iterator in value || Symbol.asyncIterator in value;
}
