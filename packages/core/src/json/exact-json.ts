// JSON in which integers keep their digits. Node 20 can neither show a reviver a number's source
// nor write raw text, so a BigInt passes through the built-in functions as a marked string.

/** Random, so that no text from a site can pass for a marked string. */
const MARK = `bigint${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
/** No integer with fewer digits is past 2^53. */
const LEAST_DIGITS = 16;
const QUOTING_ERROR = /^(Unexpected token .+?), (?:\.{3})?"(.*)"(?:\.{3})? is not valid JSON$/s;

/** As `JSON.parse`, but an integer that a number cannot hold exactly is a BigInt. */
export function parseJson(text: string): any {
  const marked = markLongIntegers(text);
  if (marked === undefined) return parseUnquoted(text);
  try {
    return revive(JSON.parse(marked));
  } catch (error) {
    parseUnquoted(text); // Its error is about the text as it came.
    throw error;
  }
}

/** V8's error quotes a few characters, which could be part of a secret. This one gives their line. */
function parseUnquoted(text: string): any {
  try {
    return JSON.parse(text);
  } catch (error: any) {
    const [, start, quote] = QUOTING_ERROR.exec(error.message) ?? [];
    if (quote === undefined) throw error;
    const line = text.slice(0, text.indexOf(quote) + quote.length / 2).split("\n").length;
    // oxlint-disable-next-line preserve-caught-error -- its message is what must not be shown
    throw new SyntaxError(text.trim().includes("\n") ? `${start} near line ${line}` : start);
  }
}

/** As `JSON.stringify`, but a BigInt is written as a bare integer. */
export function stringifyJson(value: unknown): string {
  const text = JSON.stringify(value, (_name, each) =>
    typeof each === "bigint" ? MARK + each : each,
  );
  return text?.replace(MARKED, "$1");
}

/** Where the string that opens at `start` has ended: past its closing quote, or with the text. */
export function endOfString(text: string, start: number): number {
  for (let at = start; (at = text.indexOf('"', at + 1)) >= 0;) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** Gives nothing if the text has no integer past 2^53. */
function markLongIntegers(text: string): string | undefined {
  let marked = "";
  let copied = 0;
  // Where the last string that was passed ends, and where the next begins.
  let [stringEnd, quote] = [0, text.indexOf('"')];
  // A long run of digits cannot fit between two samples, so most characters are never looked at.
  for (let at = LEAST_DIGITS - 1; at < text.length; at += LEAST_DIGITS) {
    if (!isDigit(text, at)) continue;
    let start = at;
    while (isDigit(text, start - 1)) start--;
    while (isDigit(text, at)) at++;
    if (at - start < LEAST_DIGITS || text[start] === "0") continue;
    if (text[start - 1] === "-") start--;
    if (!isWholeValue(text, start, at) || Number.isSafeInteger(+text.slice(start, at))) continue;

    while (quote >= 0 && quote < start) {
      stringEnd = endOfString(text, quote);
      quote = text.indexOf('"', stringEnd);
    }
    if (start < stringEnd) continue;
    marked += `${text.slice(copied, start)}"${MARK}${text.slice(start, at)}"`;
    copied = at;
  }
  return copied > 0 ? marked + text.slice(copied) : undefined;
}

function isDigit(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code >= 0x30 && code <= 0x39;
}

const VALUE_END = /\s*(?:[,\]}]|$)/y;

/** Not so the digits of a fraction, an exponent or a name. */
function isWholeValue(text: string, start: number, end: number): boolean {
  if (start > 0 && !":,[ \t\r\n".includes(text[start - 1]!)) return false;
  VALUE_END.lastIndex = end;
  return VALUE_END.test(text);
}

/** By a loop, since a reviver is several times slower, and deep nesting would overflow its stack. */
function revive(parsed: unknown): any {
  const root = [parsed];
  const holders: any[] = [root];
  for (let holder; (holder = holders.pop());) {
    for (const name of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const value = holder[name];
      if (typeof value === "object" && value !== null) holders.push(value);
      else if (typeof value === "string" && value.startsWith(MARK)) {
        holder[name] = BigInt(value.slice(MARK.length));
      }
    }
  }
  return root[0];
}
