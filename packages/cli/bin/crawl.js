#!/usr/bin/env node
import module from "node:module";

// Node 22 and later keep compiled code between runs. It covers only what is imported afterwards.
module.enableCompileCache?.();
await import("../dist/main.js");
