import type { Answer } from "@crawl/core";
import { MOST_BUDGETS, readBudgets } from "../headers/budgets.js";
import { DAY_MS } from "../headers/times.js";
import type { Limit } from "../limit.js";
import { NEVER, type Spaced, stampSend } from "../spacing.js";
import { Budget, nextSendWithin, takeReading } from "./budget.js";

interface State extends Spaced {
  budgets: Budget[];
  isAnnounced: boolean;
}

/** After this many answers that leave it out, a budget past its reset no longer applies. */
const MOST_SILENCES = 10;
/** A budget that resets within a day, give or take rounding, is waited out whatever `maxWait` is. */
const LONGEST_WAIT_MS = DAY_MS + 5000;

/** Keeps within the budgets that a site publishes in its headers. */
export const publishedBudget: Limit<State> = {
  name: "RateLimit",
  initialState: () => ({ sentAtMs: NEVER, budgets: [], isAnnounced: false }),
  entryDefaults: { budgets: new Budget() },
  nextSendAt: (state, _nowMs, load) =>
    state.budgets.reduce(
      (atMs, budget) => Math.max(atMs, nextSendWithin(budget, state, load)),
      NEVER,
    ),
  onSend: stampSend,
  onAnswer(state, answer) {
    if (state.budgets.length > 0) age(state, answer);
    // A cached response repeats what was left for somebody else, some time ago.
    if (Number(answer.headers.age) > 0) return;
    for (const reading of readBudgets(answer.headers)) {
      takeReading(budgetFor(state, reading.key), reading, answer);
    }
    const [first] = state.budgets;
    if (!first || state.isAnnounced) return;
    state.isAnnounced = true;
    return { message: `keeping within the site's published budget of ${first.limit} requests` };
  },
  delayMs: ({ budgets }, _nowMs, withinMs) =>
    budgets
      .filter(({ windowMs, limit }) => windowMs <= withinMs && limit > 0)
      .reduce((delayMs, { windowMs, limit }) => Math.max(delayMs, windowMs / limit), 0),
  // A site that goes on refusing after its resets is failing, not pacing us.
  isPause: ({ budgets }, nowMs, untilMs) =>
    untilMs - nowMs > LONGEST_WAIT_MS || budgets.some(({ refusals }) => refusals > 2),
  forgettableAt: ({ budgets }) => Math.max(NEVER, ...budgets.map(({ resetAtMs }) => resetAtMs)),
};

function age(state: State, { nowMs, status }: Answer): void {
  for (const budget of state.budgets) {
    // A request that got no response may have been counted all the same.
    if (status === undefined) budget.remaining = Math.max(0, budget.remaining - 1);
    if (nowMs >= budget.resetAtMs) budget.silences++;
  }
  state.budgets = state.budgets.filter(({ silences }) => silences <= MOST_SILENCES);
}

function budgetFor({ budgets }: State, key: string): Budget {
  let budget = budgets.find((known) => known.key === key);
  if (budget) return budget;
  if (budgets.length >= MOST_BUDGETS) budgets.sort((a, b) => a.remaining - b.remaining).pop();
  budget = Object.assign(new Budget(), { key });
  budgets.push(budget);
  return budget;
}
