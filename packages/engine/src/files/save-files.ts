import type { Attempt } from "../fetch/outcome.js";
import type { FileSaver, SaverParts } from "./file-saver.js";

/** Gives the attempts of requests with `saveTo` to a `FileSaver`, which is loaded for the first. */
export function saveFiles(parts: SaverParts, attempt: Attempt): Attempt {
  let loading: Promise<FileSaver> | undefined;
  return (call, conditions) => {
    if (call.request.saveTo === undefined) return attempt(call, conditions);
    loading ??= import("./file-saver.js").then(({ FileSaver }) => new FileSaver(parts, attempt));
    // A file has conditions of its own, which hold only while it is still on disk.
    return loading.then((saver) => saver.attempt(call));
  };
}
