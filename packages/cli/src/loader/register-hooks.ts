import Module from "node:module";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { type HookData, initialize, loadSync, resolve } from "./hooks.js";

const OWN_PACKAGES = ["@crawl/core", "@crawl/core/testing", "@crawl/engine"];

let areRegistered = false;

/** Lets Node import the user's files, and gives every module the command's own packages. */
export function registerHooks(compiler?: MessagePort): void {
  if (areRegistered) return;
  areRegistered = true;
  const data = { ownPackages: ownPackages(), compiler };
  if (!isRegisterDeprecated()) return registerOnOlderNode(data);
  initialize(data);
  // Node 20's types lack it.
  (Module as any).registerHooks({ resolve, load: loadSync });
}

export function ownPackages(): HookData["ownPackages"] {
  return new Map(OWN_PACKAGES.map((name) => [name, import.meta.resolve(name)]));
}

/**
 * `registerHooks` replaces `register` from Node 24.15 and 25.9. Some earlier versions have it too,
 * but in 22.19, for one, it breaks CommonJS.
 */
function isRegisterDeprecated(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major >= 26 || (major === 25 && minor >= 9) || (major === 24 && minor >= 15);
}

/** These hooks run on a thread of their own, and do not see `require`. */
function registerOnOlderNode(data: HookData): void {
  const transferList = data.compiler ? [data.compiler] : [];
  Module.register("./hooks.js", import.meta.url, { data, transferList });
  const { require } = Module.prototype;
  Module.prototype.require = function (name: string): unknown {
    const ownUrl = data.ownPackages.get(name);
    return require.call(this, ownUrl ? fileURLToPath(ownUrl) : name);
  };
}
