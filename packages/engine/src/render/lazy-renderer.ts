import { SetupError } from "@crawl/core";
import type { OpenRenderer, Renderer } from "./renderer.js";

/** In a variable, so that neither the compiler nor a bundler insists on an optional package. */
const BROWSER_PACKAGE = "@crawl/browser";

/** Loads `@crawl/browser` for the first page that needs it. */
export const lazyRenderer: OpenRenderer = (options) => {
  let opening: Promise<Renderer> | undefined;
  return {
    async render(job) {
      opening ??= loadBrowserPackage().then(({ openRenderer }) => openRenderer(options));
      return (await opening).render(job);
    },
    async close() {
      const renderer = await opening?.catch(() => undefined);
      await renderer?.close();
    },
  };
};

async function loadBrowserPackage(): Promise<{ openRenderer: OpenRenderer }> {
  try {
    return await import(`${BROWSER_PACKAGE}/internal`);
  } catch (cause: any) {
    if (!cause.message.includes(`'${BROWSER_PACKAGE}'`)) throw cause;
    const fix = "Install it beside @crawl/engine, from the same source.";
    throw new SetupError(`Rendering needs ${BROWSER_PACKAGE}. ${fix}`, { cause });
  }
}
