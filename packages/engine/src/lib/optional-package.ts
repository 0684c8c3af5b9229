import { SetupError } from "@crawl/core";

/** Loads one of our optional packages. The name is a variable, so that no compiler or bundler insists on it. */
export async function loadOptional<Exports>(name: string, use: string): Promise<Exports> {
  try {
    return await import(`${name}/internal`);
  } catch (cause: any) {
    if (!cause.message.includes(`'${name}'`)) throw cause;
    const fix = "Install it beside @crawl/engine, from the same source.";
    throw new SetupError(`${use} needs ${name}. ${fix}`, { cause });
  }
}
