import { slidingWindow } from "../declared/sliding-window.js";
import { withDefaults } from "../defaults.js";
import { type Policy, readBarePolicies } from "../headers/budgets.js";
import { DAY_MS } from "../headers/times.js";
import type { Limit } from "../limit.js";
import { NEVER } from "../spacing.js";
import { describeDuration } from "../wording.js";

interface Kept {
  policy: Policy;
  /** The state of its sliding window. */
  sends: ReturnType<ReturnType<typeof slidingWindow>["initialState"]>;
}

const NAME = "RateLimit-Policy";

/** A site that gives its quota, but never what remains of it, has its requests counted here. */
export const publishedPolicy: Limit<{ kept: Kept[] }> = {
  name: NAME,
  initialState: () => ({ kept: [] }),
  mend(state) {
    // A quota has no default, and the site's next answer states it again.
    const whole = state.kept.filter((kept) => kept?.policy?.requests > 0 && kept.policy.perMs > 0);
    state.kept = whole.map(({ policy, sends: saved }) => {
      const window = slidingWindow(NAME, policy);
      const sends = withDefaults(saved, window.initialState());
      window.mend!(sends);
      return { policy, sends };
    });
  },
  nextSendAt: ({ kept }, nowMs, load) =>
    most(kept, NEVER, (window, sends) => window.nextSendAt(sends, nowMs, load)),
  onSend({ kept }, nowMs) {
    for (const { policy, sends } of kept) slidingWindow(NAME, policy).onSend!(sends, nowMs);
  },
  onAnswer(state, { headers, nowMs, load }) {
    const policies = readBarePolicies(headers)?.filter(({ perMs }) => perMs <= DAY_MS);
    if (!policies) return;
    const isFirst = state.kept.length === 0;
    state.kept = policies.map((policy) => {
      const known = state.kept.find((kept) => kept.policy.perMs === policy.perMs);
      if (known) return { policy, sends: known.sends };
      const window = slidingWindow(NAME, policy);
      const sends = window.initialState();
      // This request and those on the wire beside it, and robots.txt, which may have counted too.
      const soFar = load.inFlight - load.unsent + 2;
      for (let count = 0; count < soFar; count++) window.onSend!(sends, nowMs);
      return { policy, sends };
    });
    const [first] = policies;
    if (!first || !isFirst) return;
    const quota = `${first.requests} requests in ${describeDuration(first.perMs)}`;
    return { message: `keeping within the site's published quota of ${quota}` };
  },
  delayMs: ({ kept }, nowMs, withinMs) =>
    most(kept, 0, (window, sends) => window.delayMs!(sends, nowMs, withinMs)),
  forgettableAt: ({ kept }) => most(kept, NEVER, (window, sends) => window.forgettableAt!(sends)),
};

function most(
  kept: Kept[],
  least: number,
  ask: (window: Limit, sends: Kept["sends"]) => number,
): number {
  return kept.reduce(
    (best, { policy, sends }) => Math.max(best, ask(slidingWindow(NAME, policy), sends)),
    least,
  );
}
