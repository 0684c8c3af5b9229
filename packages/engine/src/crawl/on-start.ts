import { checkPipelines } from "@crawl/core/internal";
import type { Pipelines } from "../items/pipelines.js";
import type { Context } from "./context.js";

type Parts = Pick<Context, "spider" | "settings" | "log"> & { pipelines: Pipelines };

/** Runs `onStart`, and takes on the pipelines that it adds. The other lists are in use by then. */
export async function runOnStart({ spider, settings, log, pipelines }: Parts): Promise<void> {
  if (!spider.onStart) return;
  // Only a field is read again: a getter would give new steps each time.
  const added = <Step>(name: string, known: readonly Step[]): Step[] => {
    const steps: unknown = Object.getOwnPropertyDescriptor(spider, name)?.value;
    return Array.isArray(steps) ? steps.filter((step) => !known.includes(step)) : [];
  };
  await spider.onStart();
  await pipelines.open(checkPipelines(added("pipelines", settings.pipelines)));
  for (const name of ["middleware", "throttles"] as const) {
    if (added<unknown>(name, settings[name]).length === 0) continue;
    log.warn(`What onStart() added to ${name} is not used. Add it in a field or the constructor.`);
  }
}
