import { SetupError } from "@crawl/core";
import { isSettingName, type OwnCode, restraintMeantBy } from "@crawl/core/internal";
import type { Pair } from "./pairs.js";

/** The `-a` flags, watched so that one that the spider never reads can be pointed out. */
export class WatchedArgs {
  /** What becomes `this.args`. */
  readonly values: Record<string, string>;
  readonly #given: Record<string, string>;
  readonly #read = new Set<PropertyKey>();

  constructor(pairs: readonly Pair[]) {
    this.#given = Object.fromEntries(pairs);
    this.values = new Proxy(Object.fromEntries(pairs), {
      get: (values, name) => {
        this.#read.add(name);
        return Reflect.get(values, name);
      },
      has: (values, name) => {
        this.#read.add(name);
        return Reflect.has(values, name);
      },
    });
  }

  /** Adds what a spider assigned to `this.args` itself. The flags win. */
  addDefaults(defaults: Record<string, string>): void {
    Object.assign(this.values, defaults, this.#given);
  }

  /** Refuses an unread argument that is named like a limit: a later warning would be too late. */
  checkNoneIsALimit(code: OwnCode): void {
    for (const name of this.#unread()) {
      const [first = name, ...keys] = name.split(".");
      const meant = restraintMeantBy(first);
      if (!meant || code.reads("args", name)) continue;
      throw new SetupError(
        `-a ${name} only fills this.args, where the spider does not read it. ` +
          `To change the setting, use -s ${[meant, ...keys].join(".")}=….`,
      );
    }
  }

  warnings(): string[] {
    return this.#unread().map((name) => {
      const fix = isSettingName(name)
        ? `To change the setting, use -s ${name}=….`
        : `The spider would find it in this.args.${name}.`;
      return `-a ${name} was never read. ${fix}`;
    });
  }

  #unread(): string[] {
    return Object.keys(this.#given).filter((name) => !this.#read.has(name));
  }
}
