// Exports every order from an API that is behind a login. With `npm run demo` running:
//   ORDERS_USER=demo ORDERS_PASSWORD=demo npx --no crawl run examples/jobs/order-export.ts -O orders.csv
import { type Middleware, Request, type Response, Spider } from "@crawl/core";

interface Order {
  id: number;
  total: number;
  refunded: boolean;
  reason?: string;
}

export default class OrderExport extends Spider<Order> {
  name = "order-export";
  ordersApi = `http://orders.localhost:${this.args.port ?? 8900}`;
  refundsApi = `http://refunds.localhost:${this.args.port ?? 8900}`;

  // The provider counts both of its hosts against the same limits, so they are one domain here.
  throttleKey = () => "provider";
  rateLimitPerDomain = [
    { requests: 20, per: "1s" },
    { requests: 1000, per: "1h" },
  ];

  state = { exported: new Set<number>() };
  middleware: Middleware[] = [(request, next) => this.authorize(request, next)];
  token?: Promise<string>;

  async onStart() {
    const page = await this.fetch(`${this.ordersApi}/login`);
    const fields = { user: process.env.ORDERS_USER, password: process.env.ORDERS_PASSWORD };
    const account = await this.fetch(page.submit("#login", { fields }));
    if (account.css("#login").length > 0)
      throw new Error("The login failed. Check ORDERS_USER and ORDERS_PASSWORD.");
  }

  *startRequests() {
    yield this.search(null);
  }

  search(cursor: string | null) {
    // A search changes nothing, so this POST is safe to try again.
    return new Request(`${this.ordersApi}/v1/orders/search`, { json: { cursor }, retry: true });
  }

  *parse(response: Response) {
    const { orders, cursor } = response.json<{ orders: Order[]; cursor: string | null }>();
    if (cursor) yield this.search(cursor);

    for (const order of orders) {
      const refund = `${this.refundsApi}/v1/refunds/${order.id}`;
      yield order.refunded
        ? new Request(refund, { meta: order, callback: this.parseRefund })
        : order;
    }
  }

  *parseRefund(response: Response<Order>) {
    yield { ...response.meta, reason: response.json<{ reason: string }>().reason };
  }

  // The listing shifts while it is read, so an order can turn up on two pages.
  onItem(order: Order) {
    if (this.state.exported.has(order.id)) return null;
    this.state.exported.add(order.id);
    return order;
  }

  async authorize(request: Request, next: (request: Request) => Promise<Response>) {
    if (!request.url.includes("/v1/")) return next(request);

    for (let tries = 1; ; tries++) {
      const token = (this.token ??= this.newToken());
      const headers = { authorization: `Bearer ${await token}` };
      const response = await next(request.replace({ headers }));
      if (response.status !== 401 || tries === 3) return response;
      // Of all the calls that an expired token fails, only the first finds it still in place.
      if (this.token === token) this.token = undefined;
    }
  }

  async newToken() {
    try {
      const request = new Request(`${this.ordersApi}/token`, { method: "POST", retry: true });
      return (await this.fetch(request)).json<{ token: string }>().token;
    } catch (error) {
      this.stop(error); // Without a token, nothing else can succeed.
      throw error;
    }
  }
}
