import type { HeaderRecord } from "@crawl/core/internal";
import { typeOfName } from "./names.js";

// A site that wants a login, or has banned us, often says so with status 200.

const BEGINS_AS_HTML =
  /^(?:\xef\xbb\xbf)?\s*<(?:!--|(?:!doctype html|html|head|body|title|meta|script|form|div|h1|p)\b)/i;

export const PAGE_INSTEAD =
  "The server sent a web page in the file's place, so nothing was saved. It may ask for a login. " +
  'To save the page, give the request acceptTypes: ["text/html"].';

/** Whether it is of a type that block pages come in. */
export function mayBePage(headers: HeaderRecord): boolean {
  return /html|json/i.test(String(headers["content-type"]));
}

/** Whether it is HTML, though one of the file's names promises something else. */
export function isPageInstead(
  names: readonly string[],
  headers: HeaderRecord,
  start: Uint8Array,
): boolean {
  if (!/html/i.test(String(headers["content-type"]))) return false;
  if (/^\s*attachment/i.test(String(headers["content-disposition"]))) return false;
  const isOther = (name: string): boolean => !/html/.test(typeOfName(name) ?? "html");
  return (
    names.some(isOther) &&
    BEGINS_AS_HTML.test(Buffer.from(start.subarray(0, 1024)).toString("latin1"))
  );
}
