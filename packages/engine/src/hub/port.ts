import type { MessagePort } from "node:worker_threads";
import type { HubLink } from "./link.js";

type Method = keyof HubLink;
/** A call that is answered has a number. */
type Call = [method: Method, args: unknown[], id?: number];
type Reply = [id: number, result: unknown];

/** Posts many entries as one message, since a message costs far more than what is in it. */
class Outbox<Entry> {
  #entries: Entry[] = [];

  constructor(
    private readonly port: MessagePort,
    private readonly later: (flush: () => void) => unknown,
  ) {}

  add(entry: Entry): void {
    if (this.#entries.push(entry) === 1) this.later(() => this.flush());
  }

  flush(): void {
    if (this.#entries.length > 0) this.port.postMessage(this.#entries);
    this.#entries = [];
  }
}

/** Answers for a link on one end of a channel. The crawl has left when the other end closes, or its thread dies. */
export function serveOver(port: MessagePort, link: HubLink): void {
  const replies = new Outbox<Reply>(port, queueMicrotask);
  port.on("message", (calls: Call[]) => {
    for (const [method, args, id] of calls) {
      const result = (link[method] as (...args: unknown[]) => Promise<unknown>)(...args);
      if (id !== undefined) void result.then((value) => replies.add([id, value]));
    }
  });
  port.on("close", () => link.leave());
  port.unref();
}

/** The link that `serveOver` answers for on the other end. */
export function linkOver(port: MessagePort): HubLink {
  const calls = new Outbox<Call>(port, setImmediate);
  const resolvers = new Map<number, (result: any) => void>();
  /** Other crawls may be waiting to hear of these, so that must not wait for a slow callback. */
  const sharedTickets = new Set<number>();
  let lastId = 0;
  let awaited = 0;

  function tell(method: Method, args: unknown[], isUrgent = true): void {
    calls.add([method, args]);
    if (isUrgent) calls.flush();
  }

  function call(method: Method, args: unknown[]): Promise<any> {
    calls.add([method, args, ++lastId]);
    return new Promise((resolve) => resolvers.set(lastId, resolve));
  }

  /** Only these keep the thread alive. If listening did, a crawl could not tell that it is deadlocked. */
  function ask(method: Method, args: unknown[]): Promise<any> {
    if (awaited++ === 0) port.ref();
    const reply = call(method, args);
    void reply.then((result) => {
      if (--awaited === 0) port.unref();
      if (result?.isShared) sharedTickets.add(result.ticket);
    });
    return reply;
  }

  port.on("message", (replies: Reply[]) => {
    for (const [id, result] of replies) {
      resolvers.get(id)!(result);
      resolvers.delete(id);
    }
  });
  port.unref();
  return {
    declare: (...args) => tell("declare", args),
    ask: (...args) => ask("ask", args),
    sent: (ticket) => tell("sent", [ticket], sharedTickets.has(ticket)),
    answered: (ticket, outcome) => tell("answered", [ticket, outcome], sharedTickets.has(ticket)),
    release: (ticket) => tell("release", [ticket], sharedTickets.delete(ticket)),
    renew: () => tell("renew", []),
    getRobots: (...args) => ask("getRobots", args),
    putRobots: (...args) => tell("putRobots", args),
    raiseWall: (...args) => tell("raiseWall", args),
    bookProbe: (...args) => ask("bookProbe", args),
    liftWall: (...args) => tell("liftWall", args),
    listen: () => call("listen", []),
    leave() {
      calls.flush();
      port.close();
    },
  };
}
