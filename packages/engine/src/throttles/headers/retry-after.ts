import type { Answer } from "@crawl/core";
import { believableWaitMs, parseTime, serverDateMs } from "./times.js";

/** The wait that `Retry-After` asks for. Nothing, if it is absent, junk, zero or in the past. */
export function retryAfterMs(answer: Answer): number | undefined {
  const { headers, nowMs } = answer;
  const text = headers["retry-after"];
  if (text === undefined) return undefined;
  // A proxy may have repeated the header, and a date has a comma of its own.
  const time = parseTime(text, nowMs) ?? parseTime(text.split(/(?<!^[a-z]{3,9}),/i, 1)[0]!, nowMs);
  if (!time) return undefined;
  const waitMs = "inMs" in time ? time.inMs : time.atMs - (serverDateMs(answer) ?? nowMs);
  return waitMs > 0 ? believableWaitMs(waitMs) : undefined;
}
