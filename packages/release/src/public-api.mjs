import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { publicPackages, ROOT } from "./workspace.mjs";

const DECLARATION =
  /^(?:export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const|let) (\w+)/;

/** Each public entry point's exported names, and the declarations of all that they lead to. */
export function describeApi() {
  const seen = new Set();
  const entries = publicPackages().flatMap(({ folder, manifest }) =>
    Object.entries(manifest.exports ?? {})
      .filter(([path]) => path !== "./internal")
      .map(([path, file]) =>
        describeEntry(manifest.name + path.slice(1), join(folder, file), seen),
      ),
  );
  return `${entries.join("\n\n")}\n`;
}

/** Each command's usage line and flags, without their descriptions. */
export function describeCommands() {
  const bin = join(ROOT, "packages/cli/bin/crawl.js");
  const helpOf = (...words) =>
    execFileSync(process.execPath, [bin, ...words, "--help"], { encoding: "utf8" });
  const surfaceOf = (help) => help.match(/^Usage: .*|^ {2}-\S+( \S+)*/gm).join("\n");
  const help = helpOf();
  const commands = help.split("Commands:")[1].match(/(?<=^ {2})(?!help)[\w-]+/gm);
  return `${[help, ...commands.map((command) => helpOf(command))].map(surfaceOf).join("\n\n")}\n`;
}

function describeEntry(specifier, file, seen) {
  const names = readModule(file).exported.sort((a, b) => a.localeCompare(b));
  const declarations = names.flatMap((name) => declarationsOf(name, file, seen));
  return [`// ${specifier} exports: ${names.join(", ") || "nothing"}`, ...declarations].join(
    "\n\n",
  );
}

function declarationsOf(name, file, seen) {
  if (seen.has(`${file} ${name}`)) return [];
  seen.add(`${file} ${name}`);
  const { statements, origins } = readModule(file);
  if (origins.has(name)) return declarationsOf(name, origins.get(name), seen);
  const own = statements.filter((statement) => DECLARATION.exec(statement)?.[1] === name);
  const mentioned = own.join().match(/\b[A-Z]\w*/g) ?? [];
  return [
    ...own.map((statement) => statement.replace(/^(export )?(declare )?/, "")),
    ...mentioned.flatMap((other) => declarationsOf(other, file, seen)),
  ];
}

/** The compiler lays declaration files out regularly enough to be read by pattern. */
function readModule(file) {
  const text = readFileSync(file.replace(/\.js$/, ".d.ts"), "utf8").replace(
    /^ *\/\*\*.*?\*\/\n/gms,
    "",
  );
  const statements = text.trim().split(/\n(?=[a-z])/);
  const origins = new Map();
  const exported = [];
  for (const statement of statements) {
    const [, list = "", from] = /^\w+ (?:type )?\{(.*)\}(?: from "(.*)")?/.exec(statement) ?? [];
    const names = list.match(/\b(?!type\b)\w+/g) ?? [];
    if (from?.startsWith("."))
      for (const name of names) origins.set(name, join(dirname(file), from));
    if (statement.startsWith("export"))
      exported.push(...names, ...(DECLARATION.exec(statement)?.slice(1) ?? []));
  }
  return { statements, origins, exported: [...new Set(exported)] };
}
