import type { Handler } from "../request/request-record.js";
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

/** Also finds a method that was bound in the constructor or wrapped, and so has another's name. */
export function savedHandler(spider: Spider, handler: Handler): Handler {
  const named = namedHandler(spider, handler);
  if (typeof named === "string") return named;
  for (let owner = spider; owner; owner = Object.getPrototypeOf(owner)) {
    const name = Object.getOwnPropertyNames(owner).find(
      (each) => Object.getOwnPropertyDescriptor(owner, each)!.value === handler,
    );
    if (name && Reflect.get(spider, name) === handler) return name;
  }
  return handler;
}

/** The name of a request's `render.act`. */
export function savedAct(spider: Spider, act: Handler): string {
  const name = savedHandler(spider, act);
  if (typeof name === "string") return name;
  throw new TypeError(
    "The request cannot be saved: its render.act is not a method of the spider. Make it one, and write act: this.itsName.",
  );
}

export function callHandler(spider: Spider, handler: Handler, argument: unknown): unknown {
  const named = namedHandler(spider, handler);
  return (typeof named === "string" ? Reflect.get(spider, named) : named).call(spider, argument);
}
