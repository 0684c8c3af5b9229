import type { Connection } from "./connection.js";

/** The time is asked until one answer comes quickly enough, and the quickest counts. */
const MOST_SAMPLES = 8;
const ERROR_ENOUGH_MS = 0.5;
/** Far more than quartz drifts, and too little to shorten a gap by anything that a site could see. */
const MOST_SLEW = 0.0005;
/** To fall this far behind is no drift: the monotonic clock stands still while a machine sleeps. */
const SLEEP_MS = 1000;

/** The server's time, kept by this machine's monotonic clock. Saved times suit every worker. */
export class ServerClock {
  /** How far off it can be. */
  errorMs = Infinity;

  #offsetMs = 0;
  #slewedAtMs = performance.now();
  #latestMs = 0;

  static async read(connection: Connection): Promise<ServerClock> {
    const clock = new ServerClock();
    for (let sample = 0; sample < MOST_SAMPLES && clock.errorMs > ERROR_ENOUGH_MS; sample++) {
      const askedAtMs = performance.now();
      const [seconds, micros] = await connection.use((client) => client.time());
      const tripMs = performance.now() - askedAtMs;
      if (tripMs / 2 >= clock.errorMs) continue;
      clock.errorMs = tripMs / 2;
      clock.#offsetMs = Number(seconds) * 1000 + Number(micros) / 1000 - (askedAtMs + tripMs / 2);
    }
    return clock;
  }

  now(): number {
    return (this.#latestMs = Math.max(this.#latestMs, performance.now() + this.#offsetMs));
  }

  /** The server's clock showed this between `askedAtMs`, by `performance.now()`, and now. */
  compare(serverMs: number, askedAtMs: number): void {
    const nowMs = performance.now();
    const nearestMs = Math.min(Math.max(this.#offsetMs, serverMs - nowMs), serverMs - askedAtMs);
    const behindMs = nearestMs - this.#offsetMs;
    const mostMs = behindMs > SLEEP_MS ? Infinity : (nowMs - this.#slewedAtMs) * MOST_SLEW;
    this.#offsetMs += Math.min(Math.max(behindMs, -mostMs), mostMs);
    this.#slewedAtMs = nowMs;
  }
}
