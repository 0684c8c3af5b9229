import { installClock, type PageClock } from "./clock.js";
import { type PageDom, readDom } from "./dom.js";

export interface Step {
  advanceMs: number;
  /** That time has not really passed. */
  isSkipped: boolean;
  /** Real time that is not to count, since we held the page back. */
  heldMs: number;
  /** Afterwards, wait until the page has drawn a frame and has nothing left to run. */
  awaitsCalm?: boolean;
  waitFor: string | undefined;
}

export interface PageState {
  /** The finished page, as soon as `waitFor` matches. */
  matched?: Snapshot;
  isLoaded: boolean;
  /** The wait for calm was in vain. */
  isBusy?: boolean;
  nextTimerMs: number | undefined;
  /** Only without `waitFor`. */
  content?: ReturnType<PageDom["measure"]>;
}

export interface Snapshot {
  url: string;
  html: string;
}

/** What we can ask of a page. */
export interface Agent
  extends
    Pick<PageDom, "shownLength" | "scroll" | "loadLazyImages">,
    Pick<PageClock, "lastTimerMs"> {
  step(step: Step): Promise<PageState>;
  snapshot(): Snapshot;
}

/** An expression for the page's agent. */
export const AGENT = 'window[Symbol.for("crawl")]';

/** Runs before any script of the page. Frames keep real time, since nothing drives their clocks. */
export const AGENT_SOURCE = `if (window === top) ${AGENT} = (${createAgent.toString()})(${installClock.toString()}, ${readDom.toString()});`;

/** This runs in the page, from its source text, so it can use nothing from outside itself. */
function createAgent(makeClock: () => PageClock, makeDom: () => PageDom): Agent {
  /** A page that is not idle by then is looked at anyway. */
  const LONGEST_CALM_WAIT_MS = 1000;
  /** Escaped, a longer text might not fit in one of Node's strings. */
  const MOST_CHARACTERS = 80_000_000;

  // Before the clock, or a page's polyfill, replaces them.
  const NativePromise = Promise;
  const [onFrame, onIdle] = [requestAnimationFrame.bind(window), requestIdleCallback.bind(window)];
  const onTimeout = setTimeout.bind(window);
  // Each message would be sent to our process, and kept there.
  for (const name of ["debug", "error", "info", "log", "warn"] as const) console[name] = () => {};
  const [clock, dom] = [makeClock(), makeDom()];
  function snapshot(): Snapshot {
    const html = dom.html();
    if (html.length > MOST_CHARACTERS) throw new RangeError("Its DOM is too large.");
    return { url: location.href, html };
  }
  const shows = (css: string | undefined): boolean =>
    css !== undefined && document.readyState !== "loading" && dom.matches(css);

  /** Observers are told after a frame, and frameworks work in tasks that come before idleness. */
  function calm(waitFor: string | undefined): Promise<boolean> {
    return new NativePromise((resolve) => {
      const done = (isCalm = true): void => {
        observer.disconnect();
        resolve(isCalm);
      };
      const observer = new MutationObserver(() => shows(waitFor) && done());
      if (waitFor) observer.observe(document, { subtree: true, childList: true, attributes: true });
      onFrame(() => onIdle(() => onFrame(() => done())));
      onTimeout(() => done(false), LONGEST_CALM_WAIT_MS);
    });
  }

  /** They run in real time, and a page may wait for their end. */
  function finishAnimations(): void {
    for (const animation of document.getAnimations()) {
      const isFinite = Number.isFinite(animation.effect?.getComputedTiming().endTime);
      if (isFinite && animation.playState === "running" && animation.playbackRate)
        animation.finish();
    }
  }

  return {
    ...dom,
    snapshot,
    lastTimerMs: (leastMs, mostMs) => clock.lastTimerMs(leastMs, mostMs),
    async step({ advanceMs, isSkipped, heldMs, awaitsCalm, waitFor }) {
      clock.takeBack(heldMs);
      await clock.advance(advanceMs, isSkipped);
      if (awaitsCalm && !waitFor) finishAnimations();
      const isBusy = awaitsCalm && !shows(waitFor) && !(await calm(waitFor));
      return {
        isBusy,
        matched: shows(waitFor) ? snapshot() : undefined,
        isLoaded: document.readyState === "complete",
        nextTimerMs: clock.nextTimerMs(),
        content: waitFor ? undefined : dom.measure(),
      };
    },
  };
}
