import { MASK } from "@crawl/core/internal";
import type { Secret } from "./secret.js";

/** What JSON, `inspect()` and people put between a name and its value. */
const BEFORE_VALUE = /([\w-]+)\\*["']? ?(?::|,|=>?) ?\\*["']?$/;
const LONGEST_NAME = 80;

/** `secrets` come longest first, so that one which holds another is masked whole. */
export function maskText(text: string, secrets: readonly Secret[]): string {
  return secrets.reduce(
    (rest, { text: secret, after }) =>
      rest.replaceAll(secret, (_, at: number) =>
        after === undefined || nameOfValue(rest, at, at + secret.length) === after ? MASK : secret,
      ),
    text,
  );
}

/** The same for JSON data, with the names of its fields. */
export function maskData(data: unknown, secrets: readonly Secret[], name?: string): unknown {
  if (Array.isArray(data)) return data.map((value) => maskData(value, secrets));
  if (typeof data === "object" && data !== null) {
    const fields = Object.entries(data).map(([field, value]) => [
      maskText(field, secrets),
      maskData(value, secrets, field.toLowerCase()),
    ]);
    return Object.fromEntries(fields);
  }
  if (secrets.some(({ text, after = name }) => text === String(data) && after === name))
    return MASK;
  return typeof data === "string" ? maskText(data, secrets) : data;
}

/** The name that this part of the text is the value of, if it is one. */
function nameOfValue(text: string, start: number, end: number): string | undefined {
  if (/\w/.test(text.charAt(end))) return undefined;
  return BEFORE_VALUE.exec(
    text.slice(Math.max(start - LONGEST_NAME, 0), start),
  )?.[1]!.toLowerCase();
}
