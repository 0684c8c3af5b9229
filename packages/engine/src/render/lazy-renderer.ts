import { loadOptional } from "../lib/optional-package.js";
import type { OpenRenderer, Renderer } from "./renderer.js";

/** Loads `@crawl/browser` for the first page that needs it. */
export const lazyRenderer: OpenRenderer = (options) => {
  let opening: Promise<Renderer> | undefined;
  return {
    async render(job) {
      opening ??= loadOptional<{ openRenderer: OpenRenderer }>("@crawl/browser", "Rendering").then(
        ({ openRenderer }) => openRenderer(options),
      );
      return (await opening).render(job);
    },
    async close() {
      const renderer = await opening?.catch(() => undefined);
      await renderer?.close();
    },
  };
};
