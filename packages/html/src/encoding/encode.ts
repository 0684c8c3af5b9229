import { urlEncoders } from "./library.js";

const ESCAPED_IN_QUERY = ` "#'<>`;
const ESCAPED_IN_FORM = ` !"#$%&'()+,/:;<=>?@[\\]^\`{|}~`;

/** The encoding of the links and forms on a page that is read in this one. */
export function outputEncoding(encoding: string): string {
  return encoding.startsWith("utf-16") || encoding === "replacement" ? "utf-8" : encoding;
}

// In all of these, a character that the encoding lacks is sent as `&#…;`, as browsers send it.

export function encodeQuery(query: string, encoding: string): string {
  return urlEncoders().percentEncodeAfterEncoding(encoding, query, ESCAPED_IN_QUERY);
}

export function encodeFormText(text: string, encoding: string): string {
  return urlEncoders().percentEncodeAfterEncoding(encoding, text, ESCAPED_IN_FORM, true);
}

export function encodeBytes(text: string, encoding: string): Buffer {
  const escaped = urlEncoders().percentEncodeAfterEncoding(encoding, text, "%");
  const octets = escaped.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.from(octets, "latin1");
}
