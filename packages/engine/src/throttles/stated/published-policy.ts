import { slidingWindow, type WindowState } from "../declared/sliding-window.js";
import { type Policy, readBarePolicies } from "../headers/budgets.js";
import { DAY_MS } from "../headers/times.js";
import type { Limit } from "../limit.js";
import { NEVER } from "../spacing.js";
import { describeDuration } from "../wording.js";

interface Kept {
  policy: Policy;
  sends: WindowState;
}

const NAME = "RateLimit-Policy";
const windowOf = (policy: Policy): Required<Limit<WindowState>> =>
  slidingWindow(NAME, policy) as Required<Limit<WindowState>>;
/** Stands in for a damaged saved quota, until the site's next answer states it again. */
const NO_QUOTA: Policy = { requests: Number.MAX_SAFE_INTEGER, perMs: 0 };

/** A site that gives its quota, but never what remains of it, has its requests counted here. */
export const publishedPolicy: Limit<{ kept: Kept[] }> = {
  name: NAME,
  initialState: () => ({ kept: [] }),
  entryDefaults: {
    kept: { policy: NO_QUOTA, sends: windowOf(NO_QUOTA).initialState() },
    ...windowOf(NO_QUOTA).entryDefaults,
  },
  nextSendAt: ({ kept }, nowMs, load) =>
    most(kept, NEVER, ({ policy, sends }) => windowOf(policy).nextSendAt(sends, nowMs, load)),
  onSend({ kept }, nowMs) {
    for (const { policy, sends } of kept) windowOf(policy).onSend(sends, nowMs);
  },
  onAnswer(state, { headers, nowMs, load }) {
    const policies = readBarePolicies(headers)?.filter(({ perMs }) => perMs <= DAY_MS);
    if (!policies) return;
    const isFirst = state.kept.length === 0;
    state.kept = policies.map((policy) => {
      const known = state.kept.find((kept) => kept.policy.perMs === policy.perMs);
      if (known) return { policy, sends: known.sends };
      const window = windowOf(policy);
      const sends = window.initialState();
      // This request and those on the wire beside it, and robots.txt, which may have counted too.
      const soFar = load.inFlight - load.unsent + 2;
      for (let count = 0; count < soFar; count++) window.onSend(sends, nowMs);
      return { policy, sends };
    });
    const [first] = policies;
    if (!first || !isFirst) return;
    const quota = `${first.requests} requests in ${describeDuration(first.perMs)}`;
    return { message: `keeping within the site's published quota of ${quota}` };
  },
  delayMs: ({ kept }, nowMs, withinMs) =>
    most(kept, 0, ({ policy, sends }) => windowOf(policy).delayMs(sends, nowMs, withinMs)),
  forgettableAt: ({ kept }) =>
    most(kept, NEVER, ({ policy, sends }) => windowOf(policy).forgettableAt(sends)),
};

function most(kept: Kept[], least: number, read: (quota: Kept) => number): number {
  return kept.reduce((best, quota) => Math.max(best, read(quota)), least);
}
