import { NEVER } from "../spacing.js";

/** Measures the pace of recent sends, in two stretches so that old ones drop out. */
export class SendMeter {
  sentAtMs = NEVER;
  older = { sinceMs: NEVER, sends: 0 };
  newer = { sinceMs: NEVER, sends: 0 };
}

/** robots.txt and the first page, which wait for handshakes. */
const OPENING_SENDS = 2;
/** A stretch needs both: two full rounds at the default concurrency, and two one-second windows. */
const STRETCH_SENDS = 32;
const STRETCH_MS = 2000;
/** A lull of this length, and of several usual gaps, says nothing about the pace around it. */
const LULL_MS = 2000;
const LULL_GAPS = 20;

export function meterSend(meter: SendMeter, nowMs: number): void {
  const sends = sendsOf(meter);
  const usualGapMs = (meter.sentAtMs - meter.older.sinceMs) / (sends - 1);
  const isAfterLull =
    sends > 1 && nowMs - meter.sentAtMs > Math.max(LULL_MS, LULL_GAPS * usualGapMs);
  if (sends === 0 || isAfterLull) {
    meter.older = { sinceMs: nowMs, sends: 0 };
    meter.newer = { sinceMs: nowMs, sends: 0 };
  } else if (isStretchOver(meter, nowMs)) {
    meter.older = meter.newer;
    meter.newer = { sinceMs: nowMs, sends: 0 };
  }
  meter.newer.sends++;
  meter.sentAtMs = nowMs;
}

/** Begins afresh at the next send. */
export function restartMeter(meter: SendMeter): void {
  meter.older.sends = meter.newer.sends = 0;
}

/** The average time between the sends that were not refused, if there were any. */
export function acceptedGapMs(
  meter: SendMeter,
  nowMs: number,
  refused: number,
): number | undefined {
  const accepted = sendsOf(meter) - refused;
  return accepted > 0 ? Math.max(1, nowMs - meter.older.sinceMs) / accepted : undefined;
}

/** The opening sends drop out early, since they are slow for reasons other than pace. */
function isStretchOver({ older, newer }: SendMeter, nowMs: number): boolean {
  if (older.sends <= OPENING_SENDS) return newer.sends >= OPENING_SENDS + older.sends;
  return newer.sends >= STRETCH_SENDS && nowMs - newer.sinceMs >= STRETCH_MS;
}

function sendsOf({ older, newer }: SendMeter): number {
  return older.sends + newer.sends;
}
