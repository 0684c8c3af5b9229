// npm run check-install: installs the packages outside the checkout, from tarballs and from the
// last commit, and uses them as a new user would. It needs the npm registry and Chromium.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { startSite } from "crawl-testkit";
import { readManifest, ROOT } from "./workspace.mjs";

const SCRIPT = `
import { Spider } from "@crawl/core";
class Plain extends Spider {
  startUrls = [process.argv[2]];
  *parse(response) {
    yield { title: response.xpath("//title/text()").get() };
  }
}
const { items } = await new Plain().start({ state: "job" });
console.log(JSON.stringify(items));
`;
/** Fails to compile if the types of the bundled HTML engine have turned into `any`. */
const TYPES = `
import type { Page } from "@crawl/browser";
import type { Response } from "@crawl/core";
declare const page: Page;
// @ts-expect-error
page.noSuchMethod();
declare const response: Response;
// @ts-expect-error
response.css("a").noSuchMethod();
// @ts-expect-error
response.$.noSuchMethod();
`;
const PAGE = '<title>Installed</title><p>Tea</p><script>document.title = "Rendered"</script>';
const STRICT = ["--strict", "--skipLibCheck", "false", "--noImplicitOverride", "--noEmit"];

async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd })).stdout;
}

async function check(project, sources, url) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  const typescript = `typescript@${readManifest(ROOT).devDependencies.typescript}`;
  // By its script, since on Windows npm is a batch file, which only a shell can run.
  const npm = (...args) => run(project, process.execPath, process.env.npm_execpath, ...args);
  await npm("install", "--no-audit", "--prefer-offline", typescript, ...sources);
  const npx = (...args) => npm("exec", "--no", "--", ...args);

  await npx("crawl", "new", "spider", url);
  await npx("crawl", "run", "spider.ts", "-O", "items.json", "-o", "items.sqlite");
  const items = JSON.parse(readFileSync(join(project, "items.json"), "utf8"));
  assert.deepEqual(items, [{ url, title: "Installed" }]);
  assert.ok(readFileSync(join(project, "items.sqlite")).includes(`${url}Installed`));
  writeFileSync(join(project, "types.mts"), TYPES);
  await npx("tsc", ...STRICT, "--module", "nodenext", "spider.ts", "types.mts");

  await npx("crawl", "new", "one", url, "--project");
  await npx("crawl", "run", "spiders", "-O", "out/{name}.json");
  assert.deepEqual(JSON.parse(readFileSync(join(project, "out/one.json"), "utf8")), items);

  await npx("crawl", "read", url, "--follow", "-O", "site.json");
  const [{ markdown }] = JSON.parse(readFileSync(join(project, "site.json"), "utf8"));
  assert.match(markdown, /Tea/);

  writeFileSync(join(project, "script.mjs"), SCRIPT);
  const printed = await run(project, process.execPath, "script.mjs", url);
  assert.deepEqual(JSON.parse(printed), [{ title: "Installed" }]);

  const code = 'response.css("title").text()';
  assert.equal(await npx("crawl", "shell", url, "--render", "-c", code), "Rendered\n");

  const ours = join(project, "node_modules/@crawl");
  const files = readdirSync(ours).flatMap((id) =>
    readdirSync(join(ours, id, "dist"), { recursive: true }),
  );
  assert.deepEqual(
    files.filter((file) => /\.(test|helper|contract)\.|fixtures/.test(file)),
    [],
  );
}

const scratch = mkdtempSync(join(tmpdir(), "crawl-install-"));
const site = await startSite((_request, response) => {
  response.setHeader("content-type", "text/html").end(PAGE);
});
try {
  const packed = await run(ROOT, process.execPath, join(import.meta.dirname, "pack.mjs"), scratch);
  const ways = { tarballs: packed.trim().split("\n"), git: [`git+${pathToFileURL(ROOT).href}`] };
  for (const [way, sources] of Object.entries(ways)) {
    await check(join(scratch, way), sources, site.url());
    console.log(
      `Installed from ${way}: the command, a project, a script, SQLite, rendering and the types all work.`,
    );
  }
} finally {
  await site.close();
  rmSync(scratch, { recursive: true, force: true });
}
