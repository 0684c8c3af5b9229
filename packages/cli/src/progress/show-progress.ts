import { Socket } from "node:net";
import { type Crawl, Monitor } from "@crawl/engine/internal";
import { Footer } from "./footer.js";
import { liveSummary, liveView } from "./live-view.js";
import { progressFields } from "./progress-line.js";

/** Four frames a second look live. The slowest rate is for crawls of very many domains. */
const [FRAME_MS, SLOWEST_FRAME_MS] = [250, 5000];
/** The pause after a frame is this many times its cost, so drawing takes about 2% of the time. */
const PAUSE_PER_FRAME_COST = 50;
/** The gaps between log lines double, so that a short run gets some lines and a long one few. */
const [FIRST_LINE_MS, LONGEST_LINE_GAP_MS] = [2500, 60_000];

/** Shows how a crawl is going, until the returned function is called. */
export function showProgress({ context }: Crawl, itemsGoToStdout: boolean): () => void {
  const { log, settings } = context;
  if (log.level === "silent") return () => {};
  const monitor = new Monitor(context);
  if (ownsTerminal(itemsGoToStdout)) return showLiveView(settings.name, monitor);

  let gapMs = FIRST_LINE_MS;
  return repeat(gapMs, () => {
    const now = monitor.snapshot();
    if (process.stderr.isTTY) log.info(liveSummary(now));
    else log.info(progressFields(now), "Progress");
    return (gapMs = Math.min(2 * gapMs, LONGEST_LINE_GAP_MS));
  });
}

/** In `crawl run … | jq`, another process writes to the terminal, and would do so over the view. */
function ownsTerminal(itemsGoToStdout: boolean): boolean {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return false;
  // Not by fstatSync: after that has seen a pipe, Node 20's next import stops following symlinks.
  const isPiped = !process.stdout.isTTY && process.stdout instanceof Socket;
  return !(itemsGoToStdout && isPiped);
}

function showLiveView(name: string, monitor: Monitor): () => void {
  const { stderr, stdout } = process;
  const footer = new Footer(stderr, stdout.isTTY ? [stdout] : []);
  const draw = (): number => {
    const startedAtMs = performance.now();
    // A terminal that does not know its size says 0.
    const lines = liveView(name, monitor.snapshot(), stderr.columns || 80, stderr.rows || 24);
    const costMs = performance.now() - startedAtMs;
    footer.show(lines);
    return Math.max(FRAME_MS, Math.min(PAUSE_PER_FRAME_COST * costMs, SLOWEST_FRAME_MS));
  };
  const stopDrawing = repeat(FRAME_MS, draw);
  const stop = (): void => {
    stopDrawing();
    stderr.off("resize", draw);
    process.off("exit", stop);
    footer.close();
  };
  stderr.on("resize", draw);
  process.on("exit", stop);
  return stop;
}

/** `step` gives the time until its next call. The timer does not keep the process alive. */
function repeat(firstMs: number, step: () => number): () => void {
  const tick = (): void => void (timer = setTimeout(tick, step()).unref());
  let timer = setTimeout(tick, firstMs).unref();
  return () => clearTimeout(timer);
}
