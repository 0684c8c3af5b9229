import { encodeBytes, encodeFormText } from "@crawl/html";
import type { Entry } from "./entries.js";

export interface FormBody {
  type: string;
  content: Uint8Array | string;
}

export function formBody(entries: Entry[], enctype: string, encoding: string): FormBody {
  if (enctype === "multipart/form-data") return multipart(entries, encoding);
  if (enctype === "text/plain") {
    const lines = textEntries(entries).map(([name, value]) => `${name}=${value}\r\n`);
    return { type: enctype, content: encodeBytes(lines.join(""), encoding) };
  }
  return { type: "application/x-www-form-urlencoded", content: urlEncoded(entries, encoding) };
}

export function urlEncoded(entries: Entry[], encoding: string): string {
  return textEntries(entries)
    .map((entry) => entry.map((text) => encodeFormText(text, encoding)).join("="))
    .join("&");
}

function textEntries(entries: Entry[]): string[][] {
  return entries.map(([name, value]) => {
    if (typeof value === "string") return [withCrlf(name), withCrlf(value)];
    if (value.content.length === 0) return [withCrlf(name), value.filename];
    throw new TypeError(
      `The field "${name}" is a file, but only a POST form with ` +
        'enctype="multipart/form-data" can send files. Check that this is the right form.',
    );
  });
}

function multipart(entries: Entry[], encoding: string): FormBody {
  const parts = entries.map((entry) => partOf(entry, encoding));
  // Loaded here, since few spiders send multipart forms.
  const { createHash } = process.getBuiltinModule("node:crypto");
  // Made from the content, so that the same submission twice is seen as a duplicate.
  const digest = createHash("sha256").update(Buffer.concat(parts)).digest("hex");
  const boundary = `----${digest.slice(0, 32)}`;
  const framed = parts.flatMap((part) => [Buffer.from(`--${boundary}\r\n`), part]);
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    content: Buffer.concat([...framed, Buffer.from(`--${boundary}--\r\n`)]),
  };
}

function partOf([name, value]: Entry, encoding: string): Buffer {
  const field = `Content-Disposition: form-data; name="${escaped(withCrlf(name))}"`;
  if (typeof value === "string") {
    return encodeBytes(`${field}\r\n\r\n${withCrlf(value)}\r\n`, encoding);
  }
  const { filename, content, type = "application/octet-stream" } = value;
  const head = `${field}; filename="${escaped(filename)}"\r\nContent-Type: ${escaped(type)}\r\n\r\n`;
  return Buffer.concat([encodeBytes(head, encoding), Buffer.from(content), Buffer.from("\r\n")]);
}

function escaped(text: string): string {
  return text.replace(/["\r\n]/g, encodeURIComponent);
}

function withCrlf(text: string): string {
  return text.replace(/\r\n?|\n/g, "\r\n");
}
