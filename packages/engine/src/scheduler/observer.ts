import type { Answer } from "@crawl/core";
import type { Hold } from "../throttles/throttle-stack.js";
import type { Domain } from "./domain.js";

export type ObservedAnswer = Pick<Answer, "nowMs" | "latencyMs" | "status" | "headers" | "blocked">;

/** Watches the wire as the sites see it, robots.txt included. It changes nothing. */
export interface Observer {
  /** Before the throttles hear of it, so their pace is still the one that this send kept to. */
  onSend(domain: Domain, nowMs: number): void;
  onAnswer(domain: Domain, answer: ObservedAnswer): void;
  /** The domain, or one of its origins, has requests that must wait. One wait may be told often. */
  onHold?(domain: Domain, hold: Hold): void;
}
