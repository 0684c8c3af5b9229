import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";

const root = resolve(import.meta.dirname, "..");
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
].filter((file) => file.endsWith(".md"));
const read = (page) => readFileSync(resolve(root, page), "utf8");
const withoutCode = (text) => text.replace(/^```.*?^```/gms, "");

test("the code in the docs type-checks under strict", () => {
  // Inside this package, so that it resolves what a user's project would.
  const folder = join(import.meta.dirname, "dist/docs");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const page of pages) {
    const text = read(page);
    for (const { 1: code, index } of text.matchAll(/^```ts\n(.*?)^```/gms)) {
      // Padded, so that an error gives the line of the page.
      const line = text.slice(0, index).split("\n").length;
      writeFileSync(
        join(folder, `${page.replace("/", "-")}-${line}.ts`),
        `${"\n".repeat(line)}${code}export {};\n`,
      );
    }
  }
  expect(readdirSync(folder).length).toBeGreaterThan(10);

  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const { stdout, status } = spawnSync(join(root, "node_modules/.bin/tsc"), ["-p", folder], {
    encoding: "utf8",
  });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test("every link in the docs leads somewhere", () => {
  const anchorsOf = (file) =>
    [...withoutCode(read(file)).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const isBroken = (page, link) => {
    const [path, anchor] = link.split("#");
    const file = path ? resolve(root, dirname(page), path) : resolve(root, page);
    return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  };
  const links = pages.flatMap((page) =>
    [...withoutCode(read(page)).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => [
      page,
      link,
    ]),
  );
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter(([page, link]) => isBroken(page, link))).toEqual([]);
});
