// The build script of each public package, run in that package's folder.
import { resolve } from "node:path";
import { buildPackage } from "./build-package.mjs";

await buildPackage(process.cwd(), resolve("dist"), { checksTypes: true }).catch((error) => {
  // The compiler has printed its own errors.
  if (!error.status) throw error;
  process.exitCode = error.status;
});
