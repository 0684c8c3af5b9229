import { redactUrl, withoutFragment, withoutLogin } from "@crawl/core/internal";

/** A page's URL as its note has it. */
export function addressOf(url: string): string {
  return redactUrl(withoutFragment(withoutLogin(url)));
}
