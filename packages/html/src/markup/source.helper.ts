import type { DocumentSource } from "./document.js";

export function sourceOf(markup: string, { xml = false } = {}): DocumentSource {
  return { body: Buffer.from(markup), encoding: "utf-8", xml, text: () => markup };
}
