#!/usr/bin/env node
// npm links only the commands of the package that it was asked for, which from git is the root.
import "@crawl/cli/bin/crawl.js";
