const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`;
const SPAN = String.raw`${NUMBER}\s*(?:(ms|[smhd])[a-z]*)?(?:\s|$)`;
const CRAWL_DELAY = new RegExp(`^${SPAN}`, "i");
const REQUEST_RATE = new RegExp(String.raw`^${NUMBER}\s*/\s*${SPAN}`, "i");
const UNIT_MS: Record<string, number> = { ms: 1, s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3 };

/** The gap that a Crawl-delay such as `1.5` asks for, or 0 if it is junk. */
export function crawlDelayMs(value: string): number {
  const [, amount, unit] = CRAWL_DELAY.exec(value.replace(",", ".")) ?? [];
  return finiteOrZero(spanMs(amount, unit));
}

/** The gap that a Request-rate such as `1/10s` asks for. Hours of the day after it are ignored. */
export function requestRateMs(value: string): number {
  const [, requests, amount, unit] = REQUEST_RATE.exec(value) ?? [];
  return finiteOrZero(spanMs(amount, unit) / Number(requests));
}

function spanMs(amount: string | undefined, unit = "s"): number {
  return Number(amount) * UNIT_MS[unit.toLowerCase()]!;
}

function finiteOrZero(ms: number): number {
  return Number.isFinite(ms) ? ms : 0;
}
