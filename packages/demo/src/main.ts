// npm run demo [-- PORT]: serves the demo sites until Ctrl-C, for a browser or `crawl shell`.
import type { Hosts } from "./hosts.js";
import { startDemo } from "./server.js";

const demo = await startDemo(Number(process.argv[2] ?? 8900));
demo.server.ref();
for (const name of Object.keys(demo.hosts) as (keyof Hosts)[]) console.log(demo.url(name));
