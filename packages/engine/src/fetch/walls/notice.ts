import { peek } from "@crawl/core/internal";

// What tells by its heading that a page is a challenge or a closed sign.

/** Most walls' pages are no larger. Reading every page as text would slow every crawl. */
export const SMALL_BYTES = 16_384;
const HEADING = /<(?:title|h1|h2)\b[^<>]*>([^<]{1,200})|^[^<]{1,200}$/gi;
const NO_TEXT = /<(script|style)\b.*?(?:<\/\1>|$)|<[^<>]*>|\s/gis;
/** An article that is merely called "Access denied" has more. */
const MOST_LETTERS = 1500;

const CLOSED = [
  /(?:(?:down|closed|offline) for|under(?:going)?) (?:\w+ )?maintenance/,
  /service (?:is )?(?:temporarily )?unavailable|too many requests|session (?:has )?expired/,
];
const CHALLENGE = [
  /just a moment|checking your browser(?: before.*)?|attention required!|pardon our interruption/,
  /(?:verify(?:ing)?|confirm|prove|sure) (?:that )?you(?: are|\S{1,7}re) (?:a |not a )?(?:human|robot|bot)\b/,
  /are you (?:a )?(?:human|robot)\?|robot or human\?|robot check|human verification/,
  /access (?:to this page has been )?denied|you have been blocked|unusual traffic/,
];
/** A real page may say so too: "Pot maintenance", "Temporarily out of stock". */
const HINTS = [
  /maintenance|wartung|mantenimiento|manuten[^ ]{2,5}(?:ne|o)\b/,
  /back (?:soon|shortly)|be (?:right )?back|try (?:again )?later|temporarily/,
  /captcha|security check|verification required|ddos/,
];
/** At most the site's name follows. "Access denied for user root" is a thread in a forum. */
const HEADING_ENDS = /\W*$|\W* [|-] /;
const IS_SHUT = new RegExp(`${anyOf([...CLOSED, ...CHALLENGE])}${anyOf([HEADING_ENDS])}`, "i");
const MAY_BE_SHUT = new RegExp(anyOf([...CLOSED, ...CHALLENGE, ...HINTS]), "i");

/** A match only calls for a test, so a real page with such a title costs one request. */
export function maySayClosed(text: string): boolean {
  return hasHeading(text, MAY_BE_SHUT);
}

/** Whether its heading may mean that the site is closed. */
export function isNotice(body: Uint8Array): boolean {
  return body.length <= SMALL_BYTES && maySayClosed(peek(body, SMALL_BYTES));
}

/** Whether it can hardly be anything else, by its heading and for want of other text. */
export function isPlainNotice(body: Uint8Array): boolean {
  if (body.length > SMALL_BYTES) return false;
  const html = peek(body, SMALL_BYTES);
  return hasHeading(html, IS_SHUT) && html.replace(NO_TEXT, "").length <= MOST_LETTERS;
}

function hasHeading(text: string, words: RegExp): boolean {
  return (text.match(HEADING) ?? []).some((heading) => words.test(heading));
}

function anyOf(patterns: readonly RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join("|")})`;
}
