import { randomUUID } from "node:crypto";
import { type Host, type Incoming, json, page, type Reply, tooManyRequests } from "../host.js";
import { quota } from "../quota.js";

const ORDERS = Array.from({ length: 200 }, (_, index) => ({
  id: index + 1,
  total: 10 + ((index * 37) % 90),
  refunded: index % 3 === 0,
}));
const PAGE_SIZE = 25;
const CALLS_PER_TOKEN = 30;

/**
 * An order book behind a login (demo, demo). It answers under two host names, whose requests count
 * against the same limits: 20 a second and 1,000 an hour.
 */
export class Ledger implements Host {
  readonly latencyMs = 100;
  readonly #quotas = [quota(20, 1000), quota(1000, 3_600_000)];
  readonly #formKey = randomUUID();
  readonly #session = `session=${randomUUID()}`;
  #token = { value: randomUUID(), callsLeft: 0 };

  reply({ pathname }: URL, request: Incoming): Reply | undefined {
    if (!this.#quotas.every((hasRoom) => hasRoom())) return tooManyRequests(1);
    const route = `${request.method} ${pathname}`;
    if (route === "GET /" || route === "GET /login") return this.#loginForm();
    if (route === "POST /login") return this.#logIn(new URLSearchParams(request.body));
    if (route === "GET /account") return page("Your account", '<a href="/logout">Log out</a>');
    if (route === "POST /token") return this.#issueToken(request);
    if (!pathname.startsWith("/v1/")) return undefined;
    if (!this.#spendToken(request)) return json({ error: "The token has expired." }, 401);
    if (route === "POST /v1/orders/search") return search(request.body);
    const order = ORDERS.find(({ id }) => route === `GET /v1/refunds/${id}`);
    if (!order?.refunded) return undefined;
    return json({ order: order.id, reason: order.id % 2 ? "damaged" : "late" });
  }

  #loginForm(): Reply {
    const fields = `<input type="hidden" name="key" value="${this.#formKey}">
<input name="user"> <input name="password" type="password"> <button>Log in</button>`;
    return page("Log in", `<form id="login" method="post" action="/login">${fields}</form>`);
  }

  #logIn(form: URLSearchParams): Reply {
    const expected = { key: this.#formKey, user: "demo", password: "demo" };
    const isRight = Object.entries(expected).every(([name, value]) => form.get(name) === value);
    if (!isRight) return this.#loginForm();
    const headers = { location: "/account", "set-cookie": `${this.#session}; HttpOnly` };
    return { status: 303, type: "text/plain", headers, body: "" };
  }

  /** A new token ends the one before, so a client that refreshes twice spoils its own calls. */
  #issueToken({ headers }: Incoming): Reply {
    if (headers.cookie !== this.#session) return json({ error: "Log in first." }, 403);
    this.#token = { value: randomUUID(), callsLeft: CALLS_PER_TOKEN };
    return json({ token: this.#token.value });
  }

  #spendToken({ headers }: Incoming): boolean {
    return headers.authorization === `Bearer ${this.#token.value}` && this.#token.callsLeft-- > 0;
  }
}

/** As in a listing that shifts while it is read, each page repeats the end of the one before. */
function search(body: string): Reply {
  const start = Number(/"cursor":\s*"after-(\d+)"/.exec(body)?.[1] ?? 0);
  const end = start + PAGE_SIZE;
  return json({
    orders: ORDERS.slice(Math.max(0, start - 2), end),
    cursor: end < ORDERS.length ? `after-${end}` : null,
  });
}
