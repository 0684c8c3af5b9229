import type { Request, RequestError, Response, Rule, Spider } from "@crawl/core";
import type { Includes, OptionsOf } from "./probes.js";

export type Rendering = [
  Pick<Spider, "rendering">,
  Pick<NonNullable<ConstructorParameters<typeof Request>[1]>, "render">,
  Pick<Rule, "render">,
  Pick<OptionsOf<"rendering">, "waitFor" | "unless" | "scroll" | "act" | "screenshot">,
  Pick<Response, "fetched" | "screenshot">,
  Includes<RequestError["kind"], "render">,
];
