import { createSocket } from "node:dgram";
import { once } from "node:events";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { askNameServers, createResolver } from "./resolver.js";

const failure = (code: string) => Promise.reject(Object.assign(new Error(code), { code }));

describe("the choice of source", () => {
  afterEach(() => void vi.useRealTimers());

  /** The system answers nothing until it is freed. */
  function start() {
    vi.useFakeTimers();
    let free!: () => void;
    const freed = new Promise<void>((resolve) => (free = resolve));
    const system = vi.fn(() => freed.then(() => ["system"]));
    const nameServers = vi.fn(async (name: string) => {
      if (name.startsWith("dead")) return failure("ETIMEOUT");
      return name === "intranet" ? failure("ENOTFOUND") : ["network"];
    });
    const readLocalNames = () => new Set(["mine.test"]);
    return {
      resolve: createResolver({ system, nameServers, readLocalNames }),
      system,
      nameServers,
      free,
    };
  }

  test("is the system alone, while that is prompt", async () => {
    const { resolve, nameServers, free } = start();
    free();
    expect(await resolve("a.test")).toEqual(["system"]);
    expect(vi.getTimerCount()).toBe(0);
    expect(nameServers).not.toHaveBeenCalled();
  });

  test("keeps dead names from stalling the others, and returns to the system after", async () => {
    const { resolve, system, free } = start();
    const [dead, queued] = ["dead1.test", "a.test"].map(resolve);
    await vi.advanceTimersByTimeAsync(1000);
    expect([await queued, await resolve("b.test")]).toEqual([["network"], ["network"]]);
    await expect(resolve("dead2.test")).rejects.toMatchObject({ code: "ETIMEOUT" });
    expect(system).toHaveBeenCalledTimes(2);
    free();
    await dead;
    expect(await resolve("c.test")).toEqual(["system"]);
  });

  test("leaves the hosts file's names, and those that the network lacks, to the system", async () => {
    const { resolve, free } = start();
    const early = ["mine.test", "intranet"].map(resolve);
    await vi.advanceTimersByTimeAsync(1000);
    const late = ["mine.test", "intranet"].map(resolve);
    await vi.advanceTimersByTimeAsync(1000);
    free();
    expect((await Promise.all([...early, ...late])).flat()).toEqual(Array(4).fill("system"));
  });
});

test.each([
  [1, [192, 0, 2, 1], "192.0.2.1"],
  [28, [0x20, 1, 0x0d, 0xb8, ...Array(11).fill(0), 1], "2001:db8::1"],
])("reads a name server's record of type %i", async (type, data, address) => {
  const server = createSocket("udp4").on("message", (query, client) => {
    const end = query.indexOf(0, 12) + 5;
    const hasRecord = query[end - 3] === type;
    const head = [query[0]!, query[1]!, 0x81, 0x80, 0, 1, 0, Number(hasRecord), 0, 0, 0, 0];
    const record = hasRecord ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, data.length, ...data] : [];
    server.send(
      Buffer.from([...head, ...query.subarray(12, end), ...record]),
      client.port,
      "127.0.0.1",
    );
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  expect(await askNameServers("a.test", [`127.0.0.1:${server.address().port}`])).toEqual([address]);
});
