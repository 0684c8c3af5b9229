/** RFC 9309 asks for at least 500 KiB. */
const MAX_BYTES = 1024 * 1024;

export type Field = "agent" | "allow" | "disallow" | "crawlDelay" | "requestRate";

/** By lower-case name without separators, with the misspellings that real files have. */
const FIELDS = new Map<string, Field>([
  ["useragent", "agent"],
  ["allow", "allow"],
  ["disallow", "disallow"],
  ["dissallow", "disallow"],
  ["dissalow", "disallow"],
  ["disalow", "disallow"],
  ["crawldelay", "crawlDelay"],
  ["requestrate", "requestRate"],
]);

const WITH_COLON = /^([a-z][a-z_ \t-]*):(.*)/i;
const WITHOUT_COLON = /^([a-z-]+)[ \t]+(\S+)$/i;

/** In UTF-8, the spaces that editors and web pages leave behind: no-break, wide and zero-width. */
const ODD_SPACE = String.raw`\xC2\xA0|\xE2\x80[\x80-\x8B\xAF]|\xE3\x80\x80`;
/** With Latin-1's no-break space, which within a path could be a part of another character. */
const ODD_SPACES = new RegExp(String.raw`${ODD_SPACE}|\xA0`, "g");
const LAST_SPACE = new RegExp(String.raw`(?:${ODD_SPACE}|[\0- ])$`);

/** The lines that mean something. In a value, each character stands for one octet. */
export function* linesOf(body: Uint8Array): Generator<[Field, string]> {
  const text = Buffer.from(body.subarray(0, MAX_BYTES)).toString("latin1");
  const lines = text.replace(/^\xEF\xBB?\xBF?/, "").split(/[\r\n]+/);
  // Half a rule would match more than its author meant.
  if (body.length > MAX_BYTES) lines.pop();
  for (const line of lines) {
    const spaced = line.replace(/^[^/]+/, (beforePath) => beforePath.replace(ODD_SPACES, " "));
    const content = trim(spaced.split("#", 1)[0]!);
    const [, name = "", value = ""] = WITH_COLON.exec(content) ?? WITHOUT_COLON.exec(content) ?? [];
    const field = FIELDS.get(name.toLowerCase().replace(/[^a-z]/g, ""));
    if (field) yield [field, trim(value)];
  }
}

// `String.trim` would also take the octet A0, which ends characters such as "à".
function trim(octets: string): string {
  let end = octets.length;
  for (let space; (space = LAST_SPACE.exec(octets.slice(Math.max(0, end - 3), end)));)
    end -= space[0].length;
  return octets.slice(0, end).replace(/^[ \t]+/, "");
}
