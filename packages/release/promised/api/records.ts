import type { Request, Response, Rule, Spider } from "@crawl/core";
import type { Argument } from "./probes.js";

export type Downloads = [
  Pick<NonNullable<ConstructorParameters<typeof Request>[1]>, "saveTo">,
  Pick<Rule, "saveTo">,
  Pick<NonNullable<Response["file"]>, "path" | "bytes" | "sha256">,
];

export type Changes = [Pick<Spider, "itemKey">, Pick<Argument<Spider["start"], 0>, "changes">];
