import { describeDuration } from "../../throttles/wording.js";
import { STEADY_WITHIN_MS } from "../monitor.js";
import { rateUnit, roundUp, timeTicks } from "./axes.js";
import { counted, rough, timestamp } from "./figures.js";
import { type Markup, markup } from "./markup.js";
import type { Slice } from "./timeline.js";

interface Panel {
  top: number;
  height: number;
}

const [WIDTH, HEIGHT, LEFT, RIGHT] = [900, 226, 52, 872];
const RATE: Panel = { top: 28, height: 106 };
const LATENCY: Panel = { top: 168, height: 36 };
/** A limit further above the rate than this is off the scale, or the rate would be a flat line. */
const MOST_HEADROOM = 4;

/** The last slice may be a single instant. */
const endOf = ({ fromMs, toMs }: Slice): number => Math.max(toMs, fromMs + STEADY_WITHIN_MS);

export function rateOf({ sends, pause, fromMs, toMs, paddingMs }: Slice): number {
  // A lone send after a pause is the pause's end, and no traffic within it.
  if (sends === 0 || (sends === 1 && pause)) return 0;
  return (1000 * sends) / (toMs - fromMs + paddingMs);
}

export const limitOf = ({ sends, allowedMs }: Slice): number => (1000 * sends) / allowedMs;
const quotaOf = ({ sends, allowedMs, quotaMs }: Slice): number =>
  quotaMs > allowedMs ? (1000 * sends) / quotaMs : NaN;
const latencyOf = ({ answers, latencyMs }: Slice): number => latencyMs / answers;

/** One domain's rate against its limit, with its latency below, as SVG. */
export class Plot {
  readonly #fromMs: number;
  readonly #toMs: number;

  constructor(
    private readonly slices: readonly Slice[],
    lastEventMs: number,
  ) {
    const last = slices.at(-1)!;
    const sent = slices.findLast(({ sends }) => sends > 0) ?? slices[0]!;
    this.#fromMs = slices[0]!.fromMs;
    this.#toMs = Math.max(endOf(sent), last.pause?.toMs ?? 0, lastEventMs);
  }

  draw(description: string): Markup {
    return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${description}">
      ${this.#pauses()}${this.#timeAxis()}${this.#rate()}${this.#latency()}
      ${this.#marks("errors", "error", "l4 4-4 4-4-4z")}
      ${this.#marks("refusals", "refusal", "h5l-5 9-5-9z")}</svg>`;
  }

  #rate(): Markup {
    const peak = this.#most(rateOf);
    const inSight = (read: (slice: Slice) => number): number =>
      this.#most((slice) => (read(slice) <= MOST_HEADROOM * peak ? read(slice) : 0));
    const highest = Math.max(peak, inSight(limitOf), inSight(quotaOf));
    const { name, seconds } = rateUnit(highest);
    const top = roundUp(1.1 * highest * seconds);
    const steps = (read: (slice: Slice) => number, isArea = false): string =>
      this.#steps(RATE, (slice) => (slice.sends ? (read(slice) * seconds) / top : NaN), isArea);
    return markup`${axis(RATE, `requests a ${name}`, [0, top / 2, top])}
      <path class="rate" d="${steps(rateOf, true)}"/>
      <path class="quota" d="${steps(quotaOf)}"/><path class="limit" d="${steps(limitOf)}"/>`;
  }

  #latency(): Markup {
    const top = roundUp(1.1 * this.#most(latencyOf));
    const steps = this.#steps(LATENCY, (slice) => latencyOf(slice) / top, false);
    return markup`${axis(LATENCY, "response time, ms", [0, top])}<path class="latency" d="${steps}"/>`;
  }

  /** A path that is level across each slice, and broken where the share is not within 0 to 1. */
  #steps(panel: Panel, shareOf: (slice: Slice) => number, isArea: boolean): string {
    const floor = panel.top + panel.height;
    let path = "";
    let isDown = false;
    for (const [index, slice] of this.slices.entries()) {
      const next = this.slices[index + 1];
      const share = shareOf(slice);
      const y = round(floor - share * panel.height);
      const [from, to] = [this.#x(slice.fromMs), this.#x(next?.fromMs ?? endOf(slice))];
      if (share <= 1 && !isDown) path += `M${from} ${isArea ? floor : y}`;
      isDown = share <= 1;
      if (isDown) path += `V${y}H${to}`;
    }
    return isArea && path ? `${path}V${floor}` : path;
  }

  #pauses(): Markup[] {
    return this.slices.flatMap(({ pause }) => {
      if (!pause) return [];
      const { fromMs, toMs, totalMs, limit } = pause;
      const x = this.#x(fromMs);
      const width = round(Math.max(this.#x(toMs) - x, 1.5));
      const opacity = round(Math.max(0.3, totalMs / (toMs - fromMs)));
      const words = `${limit}, ${describeDuration(totalMs)}`;
      const label =
        width > 6 * words.length &&
        markup`<text class="why" x="${round(x + width / 2)}" y="${RATE.top + 14}">${words}</text>`;
      return markup`<rect class="pause" x="${x}" y="${RATE.top}" width="${width}" height="${RATE.height}" opacity="${opacity}"><title>Paused: ${words}</title></rect>${label}`;
    });
  }

  #marks(kind: "refusals" | "errors", noun: string, shape: string): Markup[] {
    return this.slices.flatMap(({ [kind]: mark }) => {
      if (!mark) return [];
      const title = `${counted(mark.count, noun)} from ${timestamp(mark.atMs)}`;
      return markup`<path class="${noun}" d="M${this.#x(mark.atMs)} ${RATE.top - 9}${shape}"><title>${title}</title></path>`;
    });
  }

  #timeAxis(): Markup[] {
    return timeTicks(this.#fromMs, this.#toMs).map(
      ({ atMs, label }) =>
        markup`<text class="time" x="${this.#x(atMs)}" y="${HEIGHT - 5}">${label}</text>`,
    );
  }

  #most(read: (slice: Slice) => number): number {
    return Math.max(0, ...this.slices.map(read).filter(Number.isFinite));
  }

  #x(atMs: number): number {
    const share = Math.min(1, (atMs - this.#fromMs) / (this.#toMs - this.#fromMs));
    return round(LEFT + share * (RIGHT - LEFT));
  }
}

function axis({ top, height }: Panel, title: string, values: number[]): Markup {
  const lines = values.map((value) => {
    const y = top + height - (height * value) / values.at(-1)!;
    return markup`<path class="grid" d="M${LEFT} ${y}H${RIGHT}"/><text class="value" x="${LEFT - 8}" y="${y + 4}">${rough(value)}</text>`;
  });
  return markup`<text x="${LEFT}" y="${top - (top === RATE.top ? 15 : 7)}">${title}</text>${lines}`;
}

const round = (value: number): number => Math.round(value * 10) / 10;
