// npm run demo [-- PORT]: serves the demo sites until Ctrl-C, for a browser or `crawl shell`.
import { HOST_NAMES, startDemo } from "./server.js";

const demo = await startDemo(Number(process.argv[2] ?? 8900));
demo.server.ref();
for (const name of HOST_NAMES) console.log(demo.url(name));
