/** A number of seconds, or a string such as `"500ms"`, `"2s"`, `"10m"`, `"1h"` or `"7d"`. */
export type Duration = number | string;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(?:\.\d*)?|\.\d+) ?(ms|s|m|h|d)?$/;

/** The duration in milliseconds, or `undefined` if the value is not one. */
export function parseDurationMs(value: unknown): number | undefined {
  let ms = Number.NaN;
  if (typeof value === "number") ms = value * 1000;
  if (typeof value === "string") {
    const [, amount, unit = "s"] = DURATION.exec(value.trim()) ?? [];
    ms = Number(amount) * UNIT_MS[unit]!;
  }
  return Number.isFinite(ms) && ms >= 0 ? ms : undefined;
}
