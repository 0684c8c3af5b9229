import type { Command } from "commander";
import { collectPair, type Pair } from "./pairs.js";

/** The flags of every command that loads a spider. */
export interface SpiderFlags {
  set?: Pair[];
  arg?: Pair[];
}

export function addSpiderFlags(command: Command): Command {
  return addSetFlag(command).option(
    "-a, --arg <name=value>",
    "put a string in this.args (repeatable)",
    collectPair,
  );
}

export function addRenderFlag(command: Command): Command {
  return command.option("--render", "run the page's scripts in a browser first");
}

export function addSetFlag(command: Command): Command {
  return command.option("-s, --set <name=value>", "override a setting (repeatable)", collectPair);
}
