import { Socket } from "node:net";
import type { RunOptions } from "@crawl/core";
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
export function showProgress(crawl: Crawl, options: RunOptions): () => void {
  if (!hasLiveView(options)) return logProgress(crawl, process.stderr.isTTY);
  const { name } = crawl.context.settings;
  const monitor = new Monitor(crawl.context);
  return showAtFoot((columns, rows) => liveView(name, monitor.snapshot(), columns, rows));
}

/** Logs it now and then, as fields or in words. */
export function logProgress({ context }: Crawl, inWords: boolean): () => void {
  const { log } = context;
  if (log.level === "silent") return () => {};
  const monitor = new Monitor(context);
  let gapMs = FIRST_LINE_MS;
  return repeat(gapMs, () => {
    const now = monitor.snapshot();
    if (inWords) log.info(liveSummary(now));
    else log.info(progressFields(now), "Progress");
    return (gapMs = Math.min(2 * gapMs, LONGEST_LINE_GAP_MS));
  });
}

/** In `crawl run … | jq`, another process writes to the terminal, and would do so over the view. */
export function hasLiveView({ output = [], overwrite = [], logLevel }: RunOptions): boolean {
  if (logLevel === "silent" || !process.stderr.isTTY || process.env.TERM === "dumb") return false;
  const files = [output, overwrite].flat();
  const itemsGoToStdout = files.length === 0 || files.includes("-");
  // Not by fstatSync: after that has seen a pipe, Node 20's next import stops following symlinks.
  const isPiped = !process.stdout.isTTY && process.stdout instanceof Socket;
  return !(itemsGoToStdout && isPiped);
}

/** Keeps lines at the foot of the terminal, and up to date. */
export function showAtFoot(linesFor: (columns: number, rows: number) => string[]): () => void {
  const { stderr, stdout } = process;
  const footer = new Footer(stderr, stdout.isTTY ? [stdout] : []);
  // A terminal that does not know its size says 0.
  const frame = (): string[] => linesFor(stderr.columns || 80, stderr.rows || 24);
  const draw = (): void => footer.show(frame());
  const stopDrawing = everyFrame(frame, (lines) => footer.show(lines));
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

/** Makes a frame as often as its cost allows, and hands it on. */
export function everyFrame<Frame>(make: () => Frame, show: (frame: Frame) => void): () => void {
  return repeat(FRAME_MS, () => {
    const startedAtMs = performance.now();
    const frame = make();
    const costMs = performance.now() - startedAtMs;
    show(frame);
    return Math.max(FRAME_MS, Math.min(PAUSE_PER_FRAME_COST * costMs, SLOWEST_FRAME_MS));
  });
}

/** `step` gives the time until its next call. The timer does not keep the process alive. */
function repeat(firstMs: number, step: () => number): () => void {
  const tick = (): void => void (timer = setTimeout(tick, step()).unref());
  let timer = setTimeout(tick, firstMs).unref();
  return () => clearTimeout(timer);
}
