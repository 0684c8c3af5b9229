import type { Selector } from "@crawl/html";

/** Parses a body, or says what came instead, which is usually an error page or a login page. */
export function parseJsonBody(text: string, status: number, contentType = "no type"): any {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const start = text.trimStart().slice(0, 80);
    const found = start ? `It begins ${JSON.stringify(start)}` : "It is empty";
    throw new SyntaxError(`The response (${status}, ${contentType}) is not JSON. ${found}.`, {
      cause,
    });
  }
}

/** The objects in a page's JSON-LD scripts, with lists and `@graph`s flattened. */
export function jsonLdOf(root: Selector): any[] {
  return root
    .css('script[type*="ld+json" i]::text')
    .flatMap((script) => parseScript(script.get()))
    .flatMap((value) => value?.["@graph"] ?? value)
    .filter((value) => typeof value === "object" && value !== null);
}

/** Pages wrap the JSON in comments or CDATA, and leave raw line breaks in its strings. */
function parseScript(script: string): any {
  const bare = script
    .replace(/(?:\/[/*] ?)?<!\[CDATA\[(?: ?\*\/)?|(?:\/[/*] ?)?\]\]>(?: ?\*\/)?/g, "")
    .trim()
    .replace(/^<!--|(?:\/\/ ?)?-->$|;$/g, "")
    .replace(/[\t\r\n]/g, " ");
  for (const candidate of [script, bare]) {
    try {
      return JSON.parse(candidate);
    } catch {
      // One broken script must not hide the others.
    }
  }
  return [];
}
