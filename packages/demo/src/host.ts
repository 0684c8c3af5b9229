import type { IncomingHttpHeaders } from "node:http";

export interface Reply {
  status?: number;
  /** Text is sent as UTF-8, and says so. Bytes are sent with just this type. */
  type: string;
  headers?: Record<string, string>;
  body: string | Uint8Array;
}

export interface Incoming {
  method: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** One of the demo's sites. */
export interface Host {
  latencyMs: number;
  /** Gives nothing for a page that does not exist. */
  reply(url: URL, request: Incoming): Reply | "hang up" | undefined;
}

export function page(title: string, content: string): Reply {
  const body = `<!doctype html>\n<title>${title}</title>\n<h1>${title}</h1>\n${content}\n`;
  return { type: "text/html", body };
}

export function links(className: string, targets: [href: string, text: string][]): string {
  const items = targets.map(
    ([href, text]) => `<li><a class="${className}" href="${href}">${text}</a>`,
  );
  return `<ul>\n${items.join("\n")}\n</ul>`;
}

export function robots(...rules: string[]): Reply {
  return { type: "text/plain", body: ["User-agent: *", ...rules, ""].join("\n") };
}

export function json(value: unknown, status = 200): Reply {
  return { status, type: "application/json", body: JSON.stringify(value) };
}

export function tooManyRequests(retryAfterSeconds: number): Reply {
  const headers = { "retry-after": String(retryAfterSeconds) };
  return { status: 429, type: "text/plain", headers, body: "Too many requests" };
}
