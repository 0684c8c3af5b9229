import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { CRAWL_BIN, findProgram, tempFolder } from "crawl-testkit";
import { describe, expect, test, type TestContext, vi } from "vitest";
import { jsonLines, PARSE, project, spider } from "../project.helper.js";

const PATIENCE = { timeout: 50_000, interval: 100 };
const tmuxPath = findProgram("tmux");

/** Serves pages that each link to the next, and asks for a long pause at the sixth. */
const pausingSite = ({ url }, response) => {
  const page = Number(url.slice(1));
  if (page === 5) return response.writeHead(429, { "retry-after": "59" }).end();
  response.setHeader("content-type", "text/html");
  response.end(`<title>Page ${page}</title><a href="/${page + 1}">Next</a>`);
};

const CHATTY = spider(`obeyRobots = false; downloadDelay = 0.2;
  onItem({ title }) { console.log("printed " + title); this.log.info("logged " + title); }
  ${PARSE}`);

/** Runs a shell command in a terminal of its own, which stays open afterwards. */
async function inTerminal({ onTestFinished }: TestContext, cwd: string, command: string) {
  const socket = join(tempFolder(onTestFinished), "tmux");
  const env = { PATH: process.env.PATH, NODE: process.execPath, CRAWL: CRAWL_BIN };
  const tmux = async (...args: string[]) =>
    (
      await promisify(execFile)(tmuxPath, ["-u", "-f", "/dev/null", "-S", socket, ...args], {
        cwd,
        env,
      })
    ).stdout;
  const script = `trap : INT; ${command}; echo "exit $?"; sleep 60`;
  await tmux("new-session", "-d", "-x", "80", "-y", "40", "sh", "-c", script);
  onTestFinished(() => tmux("kill-server"));
  const screen = (...flags: string[]) => tmux("capture-pane", "-p", ...flags);
  const shows = (pattern: RegExp) =>
    vi.waitFor(async () => {
      const text = await screen();
      expect(text).toMatch(pattern);
      return text;
    }, PATIENCE);
  return { tmux, screen, shows };
}

describe.concurrent("progress", () => {
  test.skipIf(!tmuxPath)("a terminal gets the view below all else, until the end", async (t) => {
    const { cwd } = await project(t, { "shop.ts": CHATTY }, pausingSite);
    const { tmux, screen, shows } = await inTerminal(
      t,
      cwd,
      'NO_COLOR=1 "$NODE" "$CRAWL" run shop.ts',
    );

    const text = await shows(/^127\.0\.0\.1 +1 .* Retry-After, \d+ s left\s*$(?![^])/m);
    expect(text.match(/^pages \d/gm)).toEqual(["pages 5"]);
    expect(text.match(/^\{"title":"Page \d"\}$/gm)).toHaveLength(5);
    expect(text.match(/^printed Page \d$/gm)).toHaveLength(5);
    expect(text.match(/^[\d:]{8} info {2}logged Page \d$/gm)).toHaveLength(5);
    expect(await screen("-e")).not.toContain("\x1b[");

    await tmux("resize-window", "-x", "44");
    const narrow = await shows(/^127\.0\.0\.1 +1 +Retry-After, \d+ s left$/m);
    expect(narrow.match(/^pages \d/gm)).toHaveLength(1);

    await tmux("resize-window", "-x", "80");
    await tmux("send-keys", "C-c");
    expect(await shows(/CrawlStats: Shop stopped[^]*exit 130/)).not.toMatch(/held by|s left/);
    expect(await tmux("display", "-p", "#{cursor_flag} #{wrap_flag}")).toBe("1 1\n");
  });

  test.skipIf(!tmuxPath)("items piped to another program leave the terminal to it", async (t) => {
    const { cwd } = await project(t, { "shop.ts": CHATTY }, pausingSite);
    const { shows } = await inTerminal(t, cwd, '"$NODE" "$CRAWL" run shop.ts | cat');
    const text = await shows(/"Page 4"[^]*info {2}Progress|^exit/m);
    expect(text.match(/^\{"title":"Page \d"\}$/gm)).toHaveLength(5);
    expect(text).not.toContain("held by");
  });

  test("a pipe gets JSON lines, and no escape sequence", async (t) => {
    const { start } = await project(t, { "shop.ts": CHATTY }, pausingSite);
    const { child, output, ended } = start("run", "shop.ts");
    await vi.waitUntil(() => output.stderr.includes('"heldBy":"Retry-After"'), PATIENCE);
    child.kill();
    const { stderr } = await ended;
    expect(stderr).not.toContain("\x1b");
    expect(jsonLines(stderr).findLast(({ msg }) => msg === "Progress")).toMatchObject({
      pages: 5,
      items: 5,
      pending: 1,
      secondsLeft: expect.any(Number),
      domains: [{ domain: "127.0.0.1", backlog: 1, heldSecondsLeft: expect.any(Number) }],
    });
  });

  test("watching keeps no deadlocked crawl alive, and it leaves a report", async (t) => {
    const stuck = spider("async parse() { await new Promise(() => {}); }");
    const { crawl, read } = await project(t, { "shop.ts": stuck });
    const { code } = await crawl("run", "shop.ts", "--metrics", "0", "--report", "report.html");
    expect(code).toBe(1);
    expect(read("report.html")).toMatch(/The crawl (stalled|failed), with 1 request left/);
  });
});
