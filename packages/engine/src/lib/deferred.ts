import pDefer, { type DeferredPromise } from "p-defer";

export type Deferred<Value = void> = DeferredPromise<Value>;

/** `Promise.withResolvers`, which Node 20 lacks. */
export const deferred: <Value = void>() => Deferred<Value> = pDefer;
