import { peek } from "./decode.js";

export type Format = "html" | "xml" | "json" | "other";

const XML_ROOT = /^(?:[\w-]+:)?(?:urlset|sitemapindex|rss|feed|RDF)$/;

/** What a body holds. Servers often mislabel XML and JSON, so its first bytes count too. */
export function formatOf(body: Uint8Array, contentType = ""): Format {
  const type = contentType.toLowerCase();
  if (/^[^;]*[/+-]json\b/.test(type)) return "json";
  // Without NULs and byte order marks, UTF-16 markup reads as ASCII too.
  const start = peek(body, 512)
    .replaceAll("\0", "")
    .replace(/^[\s\xEF\xBB\xBF\xFE\xFF]+/, "");
  if (/^(?:\{\s*"|\[\s*[{["])/.test(start)) return "json";
  const root = /^(?:<[?!][^>]*>\s*)*<([\w:-]+)/.exec(start)?.[1] ?? "";
  if (XML_ROOT.test(root)) return "xml";
  if (/^[^;]*html/.test(type)) return "html";
  const isPlainText = type.startsWith("text/plain");
  if (root.toLowerCase() === "html" && !isPlainText) return "html";
  if (/^[^;]*[/+]xml\b/.test(type) || start.startsWith("<?xml")) return "xml";
  return start.startsWith("<") && !isPlainText ? "html" : "other";
}
