const UNRESERVED = /[\w.~-]/;
/** An escape, or an octet that a URL may carry either as itself or escaped. */
const RESPELLED = /%[\da-f]{2}|[^\w.~:/?@!&()+,;=[\]%-]/gi;

/** The part of a URL that rules are matched against, spelled as patterns are. */
export function targetOf(url: string): string {
  const { href, protocol } = new URL(url);
  // Cut from the text, because `search` hides a bare "?".
  const [target = ""] = href.slice(href.indexOf("/", protocol.length + 2)).split("#", 1);
  return respell(target);
}

/** The value of an Allow or Disallow line, in which only wildcards are still `*` and `$`. */
export function patternOf(value: string): string {
  const anchor = value.endsWith("$") ? "$" : "";
  const pieces = value.slice(0, value.length - anchor.length).split("*");
  // A copy, since a slice would keep the whole file in memory.
  return Buffer.from(pieces.map(respell).join("*") + anchor, "latin1").toString("latin1");
}

/** The leftmost place for each piece is always the best one, so there is no backtracking. */
export function matches(pattern: string, target: string): boolean {
  const anchored = pattern.endsWith("$");
  if (!pattern.includes("*")) {
    return anchored ? target === pattern.slice(0, -1) : target.startsWith(pattern);
  }
  const [first = "", ...pieces] = (anchored ? pattern.slice(0, -1) : pattern).split("*");
  if (!target.startsWith(first)) return false;
  const last = anchored ? pieces.pop()! : "";
  let position = first.length;
  for (const piece of pieces) {
    const found = target.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return target.length - last.length >= position && target.endsWith(last);
}

/** Gives each octet one spelling (RFC 9309, section 2.2.2). */
function respell(octets: string): string {
  return octets.replace(RESPELLED, respellOctet).replaceAll("%3A%2F%2F", "://");
}

function respellOctet(written: string): string {
  const code = written.length === 1 ? written.charCodeAt(0) : parseInt(written.slice(1), 16);
  const character = String.fromCharCode(code);
  if (UNRESERVED.test(character)) return character;
  return `%${code.toString(16).toUpperCase().padStart(2, "0")}`;
}
