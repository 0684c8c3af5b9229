import type { Host } from "../host.js";

/** A site that is down: it drops every connection. */
export const down: Host = { latencyMs: 0, reply: () => "hang up" };
