import { connect, Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { eventually, openClient } from "../testing/client.helper.js";
import { answer, serve } from "../testing/servers.helper.js";
import { SocketBudget } from "./socket-budget.js";

const HOSTS = Array.from({ length: 12 }, (_, n) => `site${n}.localhost`);

/** A system that has this many descriptors for sockets, and refuses any more. */
function systemWith(descriptors: number) {
  const made: Socket[] = [];
  const system = {
    descriptors,
    refusals: 0,
    spare: () => system.descriptors - made.filter(({ destroyed }) => !destroyed).length,
    connector: (_address: string, port: number) => {
      if (system.spare() > 0) return made[made.push(connect(port, "127.0.0.1")) - 1]!;
      system.refusals++;
      return new Socket().destroy(Object.assign(new Error("connect"), { code: "EMFILE" }));
    },
  };
  return system;
}

test("idle sockets make room for new ones, and nothing waits", async () => {
  const site = await serve("HTTP/1.1", answer("ok"));
  const [system, warn] = [systemWith(3), vi.fn()];
  const { connector, spare } = system;
  const { send } = openClient({ connector, warn, sockets: new SocketBudget(512, spare) });
  for (const host of HOSTS) expect((await send(site.url("/", host))).text).toBe("ok");
  expect(system.refusals).toBe(0);
  expect(warn).not.toHaveBeenCalled();
});

test.each([
  ["HTTP/1.1", true],
  ["HTTP/1.1", false],
  ["HTTP/2", true],
] as const)("%s requests wait for a socket (the limit is known: %s)", async (protocol, isKnown) => {
  const site = await serve(protocol, answer("ok"));
  const warn = vi.fn();
  const { connector, spare } = systemWith(6);
  const sockets = new SocketBudget(512, isKnown ? spare : () => Infinity);
  const { send } = openClient({ connector, warn, sockets });
  const hosts = protocol === "HTTP/2" ? ["a.test", "b.test", "a.localhost", "b.localhost"] : HOSTS;
  if (protocol === "HTTP/2") for (let n = 0; n < 4; n++) connector("", site.port);
  const answers = await Promise.all([...hosts, ...hosts].map((host) => send(site.url("/", host))));
  expect(new Set(answers.map(({ text }) => text))).toEqual(new Set(["ok"]));
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("ulimit -n"));
});

test.each([false, true])(
  "no time-out runs while others hold every file (proxy: %s)",
  async (isProxied) => {
    const site = await serve("HTTP/1.1", answer("ok"));
    const system = systemWith(0);
    const { connector, spare } = system;
    const { send } = openClient({ connector, sockets: new SocketBudget(512, spare) });
    const sending = send(site.url(), { timeoutMs: 1500, proxy: isProxied && site.url() });
    await eventually(() => system.refusals).toBeGreaterThan(0);
    await sleep(1600);
    system.descriptors = 1;
    expect((await sending).text).toBe("ok");
  },
);
