import { STATUS_CODES } from "node:http";
import type { FailureKind, RequestError } from "@crawl/core";
import type { Secrets } from "../../secrets/secrets.js";

export interface Cause {
  count: number;
  readonly examples: string[];
}

const MOST_EXAMPLES = 3;
const LONGEST_EXAMPLE = 120;

/** In fixed words, because an error's own message may quote anything, secrets included. */
const CAUSES: Record<FailureKind, string> = {
  dns: "The host's name did not resolve",
  refused: "The connection was refused",
  connection: "The connection broke",
  tls: "The TLS handshake failed",
  proxy: "The proxy failed",
  timeout: "The answer took too long",
  protocol: "The answer was not valid HTTP",
  tooLarge: "The response was too large",
  privateAddress: "A public page led to a private address",
  status: "An error status",
  blocked: "The site sent a block page",
  render: "Could not be rendered",
  redirectLoop: "Too many redirects",
  badRedirect: "A redirect led nowhere usable",
  skipped: "The crawl's own rules left it out",
  spider: "The spider's own code threw",
};

/** Counts failures by cause, with a few examples of each. */
export class FailureCauses {
  readonly #byCause = new Map<string, Cause>();
  readonly #byKind = new Map<string, number>();

  add({ kind, request, response }: RequestError, secrets: Secrets): void {
    const phrase = kind === "status" && response && STATUS_CODES[response.status];
    const name = phrase ? `${response.status} ${phrase}` : CAUSES[kind];
    const cause = this.#byCause.get(name) ?? { count: 0, examples: [] };
    this.#byCause.set(name, cause);
    this.#byKind.set(kind, (this.#byKind.get(kind) ?? 0) + 1);
    cause.count++;
    if (cause.examples.length < MOST_EXAMPLES)
      cause.examples.push(exampleOf(secrets.maskUrl(request.url)));
  }

  /** The commonest first. What the job's `totals` hold beyond these was an earlier run's. */
  list(totals: Partial<Record<FailureKind, number>>): [name: string, cause: Cause][] {
    const causes = new Map(this.#byCause);
    for (const [kind, total] of Object.entries(totals) as [FailureKind, number][]) {
      const earlier = total - (this.#byKind.get(kind) ?? 0);
      const { count = 0, examples = [] } = causes.get(CAUSES[kind]) ?? {};
      if (earlier > 0) causes.set(CAUSES[kind], { count: count + earlier, examples });
    }
    return [...causes].sort(([, a], [, b]) => b.count - a.count);
  }
}

/** The report may be sent to others, and a secret in a query can go by any name. */
function exampleOf(url: string): string {
  const bare = url.replace(/[?#;].*/s, "?…");
  return bare.length > LONGEST_EXAMPLE ? `${bare.slice(0, LONGEST_EXAMPLE)}…` : bare;
}
