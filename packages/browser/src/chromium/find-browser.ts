import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { SetupError } from "@crawl/core";

/** The headless shell comes first, since it needs about a third less processor time. */
const COMMANDS = [
  "chromium-headless-shell",
  "chrome-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome-stable",
  "google-chrome",
  "chrome",
];

const HOW_TO_GET_ONE =
  "Install Chromium or Chrome (on Debian: apt-get install chromium-headless-shell), or set CRAWL_BROWSER to its path.";

/** The path of the browser: `CRAWL_BROWSER`, or else one from `PATH` or from its usual place. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env): string {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const onPath = (command: string): string[] => folders.map((folder) => join(folder, command));
  const named = env.CRAWL_BROWSER;
  const candidates = named
    ? [named, ...onPath(named)]
    : [...COMMANDS.flatMap(onPath), ...usualPlaces(env)];
  const found = candidates.find(isProgram);
  if (found) return found;
  const problem = named
    ? `CRAWL_BROWSER is ${JSON.stringify(named)}, and there is no such program.`
    : "Rendering needs a browser, and none was found.";
  throw new SetupError(`${problem} ${HOW_TO_GET_ONE}`);
}

/** Under cron, `PATH` is short. */
function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  const onWindows = [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA];
  return [
    ...["/usr/bin", "/usr/local/bin", "/snap/bin"].flatMap((folder) =>
      COMMANDS.map((command) => join(folder, command)),
    ),
    "/opt/google/chrome/chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ...onWindows.flatMap((folder) =>
      folder ? join(folder, "Google/Chrome/Application/chrome.exe") : [],
    ),
  ];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
