// This runs in the page, from its source text, so it can use nothing from outside itself.

export interface PageClock {
  /** How long until the next timer is due. */
  nextTimerMs(): number | undefined;
  /** How long until all the timers that were set for a delay in this range have fired once. */
  lastTimerMs(leastMs: number, mostMs: number): number;
  /** Fires what falls due in this time, in order. If the time is skipped, the page's `Date` skips too. */
  advance(ms: number, isSkipped: boolean): Promise<void>;
  /** Takes real time that has passed off the page's `Date`. */
  takeBack(ms: number): void;
}

interface Timer {
  setAtMs: number;
  dueMs: number;
  everyMs?: number;
  fire: () => void;
}

/**
 * Puts the page's timers on a clock that moves only when it is told to. So a wait for our limits
 * runs down none of the page's deadlines, and a wait for nothing but a timer can be skipped.
 */
export function installClock(): PageClock {
  const FRAME_MS = 16;
  /** As in browsers, so that a timer that sets itself again lets time pass. */
  const LEAST_NESTED_MS = 4;

  const timers = new Map<number, Timer>();
  const nativeNow = performance.now.bind(performance);
  const [postTask, report] = [scheduler.postTask.bind(scheduler), reportError.bind(window)];
  let [nowMs, offsetMs, lastId, isFiring] = [0, 0, 0, false];

  function add(fire: () => void, delay: unknown, repeats = false): number {
    const delayMs = Math.max(Number(delay) | 0, isFiring || repeats ? LEAST_NESTED_MS : 0);
    const everyMs = repeats ? delayMs : undefined;
    timers.set(++lastId, { setAtMs: nowMs, dueMs: nowMs + delayMs, everyMs, fire });
    return lastId;
  }
  const remove = (id: unknown): void => void timers.delete(Number(id));
  const taskOf = (handler: unknown, args: unknown[]) => (): unknown =>
    // oxlint-disable-next-line no-eval -- a timer may be given source text
    typeof handler === "function" ? handler.apply(window, args) : window.eval(String(handler));

  Object.assign(window, {
    setTimeout: (handler: unknown, delay: unknown, ...args: unknown[]) =>
      add(taskOf(handler, args), delay),
    setInterval: (handler: unknown, delay: unknown, ...args: unknown[]) =>
      add(taskOf(handler, args), delay, true),
    requestAnimationFrame: (callback: FrameRequestCallback) =>
      add(() => callback(performance.now()), FRAME_MS - (nowMs % FRAME_MS)),
    clearTimeout: remove,
    clearInterval: remove,
    cancelAnimationFrame: remove,
  });

  AbortSignal.timeout = (delayMs) => {
    const controller = new AbortController();
    add(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), delayMs);
    return controller.signal;
  };
  // An XHR's own time-out would run in real time. The crawl's `timeout` takes its place.
  const xhrTimeouts = new WeakMap<object, number>();
  Object.defineProperty(XMLHttpRequest.prototype, "timeout", {
    get() {
      return xhrTimeouts.get(this) ?? 0;
    },
    set(ms) {
      xhrTimeouts.set(this, ms);
    },
  });

  // Debounces and deadlines also read the time, which must agree with the timers and never go back.
  const originMs = Date.now() - nativeNow();
  let latestMs = 0;
  const now = (): number => (latestMs = Math.max(latestMs, nativeNow() + offsetMs));
  const dateNow = (): number => Math.floor(originMs + now());
  [performance.now, Date.now] = [now, dateNow];
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [dateNow()], newTarget),
  });

  function earliest(): number | undefined {
    let [first, firstMs]: [number | undefined, number] = [undefined, Infinity];
    for (const [id, { dueMs }] of timers) if (dueMs < firstMs) [first, firstMs] = [id, dueMs];
    return first;
  }

  function fire(id: number): void {
    const timer = timers.get(id);
    if (timer?.everyMs) timer.dueMs += timer.everyMs;
    else timers.delete(id);
    try {
      timer?.fire();
    } catch (error) {
      report(error);
    }
  }

  return {
    nextTimerMs() {
      const id = earliest();
      return id === undefined ? undefined : timers.get(id)!.dueMs - nowMs;
    },
    lastTimerMs(leastMs, mostMs) {
      let lastMs = nowMs;
      for (const { setAtMs, dueMs, everyMs } of timers.values()) {
        const delayMs = everyMs ?? dueMs - setAtMs;
        if (delayMs >= leastMs && delayMs <= mostMs) lastMs = Math.max(lastMs, setAtMs + delayMs);
      }
      return lastMs - nowMs;
    },
    takeBack: (ms) => void (offsetMs -= Math.min(ms, nativeNow() + offsetMs)),
    async advance(ms, isSkipped) {
      const endMs = nowMs + ms;
      const moveTo = (atMs: number): void => {
        if (isSkipped) offsetMs += atMs - nowMs;
        nowMs = atMs;
      };
      isFiring = true;
      for (let id; (id = earliest()) !== undefined && timers.get(id)!.dueMs <= endMs;) {
        moveTo(timers.get(id)!.dueMs);
        // A task for each, so that the promises of one settle before the next fires.
        await postTask(fire.bind(undefined, id));
      }
      isFiring = false;
      moveTo(endMs);
    },
  };
}
