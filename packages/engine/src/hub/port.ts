import type { MessagePort } from "node:worker_threads";
import type { HubLink } from "./link.js";

type Method = keyof HubLink;
/** A call that is answered has a number. */
type Call = [method: Method, args: unknown[], id?: number];
type Reply = [id: number, result: unknown];

/** Answers for a link on one end of a channel. The crawl has left when the other end closes, or its thread dies. */
export function serveOver(port: MessagePort, link: HubLink): void {
  port.on("message", ([method, args, id]: Call) => {
    const result = (link[method] as (...args: unknown[]) => Promise<unknown>)(...args);
    if (id !== undefined) void result.then((value) => port.postMessage([id, value]));
  });
  port.on("close", () => link.leave());
  port.unref();
}

/** The link that `serveOver` answers for on the other end. */
export function linkOver(port: MessagePort): HubLink {
  const replies = new Map<number, (result: any) => void>();
  let lastId = 0;
  let awaited = 0;

  const tell =
    (method: Method) =>
    (...args: unknown[]): void =>
      port.postMessage([method, args]);
  const call = (method: Method, args: unknown[]): Promise<any> =>
    new Promise((resolve) => {
      replies.set(++lastId, resolve);
      port.postMessage([method, args, lastId]);
    });
  /** Only these keep the thread alive. If listening did, a crawl could not tell that it is deadlocked. */
  const ask =
    (method: Method) =>
    (...args: unknown[]): Promise<any> => {
      if (awaited++ === 0) port.ref();
      const reply = call(method, args);
      void reply.then(() => --awaited === 0 && port.unref());
      return reply;
    };

  port.on("message", ([id, result]: Reply) => {
    replies.get(id)!(result);
    replies.delete(id);
  });
  port.unref();
  return {
    declare: tell("declare"),
    ask: ask("ask"),
    sent: tell("sent"),
    answered: tell("answered"),
    release: tell("release"),
    renew: tell("renew"),
    getRobots: ask("getRobots"),
    putRobots: tell("putRobots"),
    raiseWall: tell("raiseWall"),
    bookProbe: ask("bookProbe"),
    liftWall: tell("liftWall"),
    listen: () => call("listen", []),
    leave: () => port.close(),
  };
}
