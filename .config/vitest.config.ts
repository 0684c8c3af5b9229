import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));
const MOCKING = "packages/*/src/**/*.mocked.test.ts";

export default defineConfig({
  root,
  // Tests in this process read the sources; only those that start `crawl` need a build.
  resolve: {
    alias: [
      { find: /^@crawl\/(\w+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^@crawl\/(\w+)\/(\w+)$/, replacement: `${root}packages/$1/src/$2.ts` },
      { find: "crawl-testkit", replacement: `${root}packages/testkit/src/index.ts` },
    ],
  },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Much of their time goes in waiting for servers and other processes.
    maxWorkers: 3,
    projects: [
      // Loading the engine anew for each file would cost a sixth of the run.
      {
        extends: true,
        test: {
          name: "shared",
          include: ["packages/*/src/**/*.test.ts", "examples/*.test.ts"],
          exclude: [MOCKING, "**/node_modules"],
          isolate: false,
        },
      },
      // `vi.mock` reaches only modules that are not loaded yet, and would outlast its file.
      { extends: true, test: { name: "isolated", include: [MOCKING] } },
    ],
  },
});
