import type { Handler } from "../messages/request-record.js";
import type { Spider } from "./spider.js";

/** A method's name, by which a job can save it. Any other function is given back as it is. */
export function namedHandler(spider: Spider, handler: Handler): Handler {
  const name = typeof handler === "string" ? handler : handler.name;
  const method: unknown = Reflect.get(spider, name);
  if (typeof handler !== "string") return method === handler ? name : handler;
  if (typeof method === "function") return name;
  throw new TypeError(
    `The request names "${name}" as its handler, but the spider has no such method.`,
  );
}

export function callHandler(spider: Spider, handler: Handler, argument: unknown): unknown {
  const named = namedHandler(spider, handler);
  return (typeof named === "string" ? Reflect.get(spider, named) : named).call(spider, argument);
}
