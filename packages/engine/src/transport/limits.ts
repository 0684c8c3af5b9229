import { TransportError } from "./transport.js";

/** Eight times what common servers accept by default. */
export const MAX_URL_LENGTH = 65_536;
/** For all of a response's headers together. Chromium allows the same. */
export const MAX_HEADER_BYTES = 262_144;

export function urlTooLong(length: number): TransportError {
  return tooLarge(`The URL has ${length} characters, and the limit is ${MAX_URL_LENGTH}.`);
}

export function headersTooLarge(): TransportError {
  return tooLarge(`The response's headers are larger than the limit of ${MAX_HEADER_BYTES} bytes.`);
}

export function bodyTooLarge(maxBytes: number): TransportError {
  return tooLarge(`The body is larger than ${maxBytes} bytes. To read it, raise maxResponseSize.`);
}

function tooLarge(message: string): TransportError {
  return new TransportError("tooLarge", "never", message);
}
