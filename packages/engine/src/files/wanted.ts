import { hash } from "node:crypto";
import { mkdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, normalize, sep } from "node:path";
import { type RequestRecord, withoutLogin } from "@crawl/core/internal";
import { canonicalUrl, withPlainEscapes } from "../store/fingerprint.js";
import { UnusablePath } from "./disk-errors.js";

/** Which file a request is for, and where it goes. */
export interface Wanted {
  /** Stands for what was first asked for, so it lasts while redirects lead to ever new signed URLs. */
  readonly id: string;
  readonly url: string;
  /** Stands for the file in this destination. */
  readonly key: string;
  readonly folder: string;
  /** Only if `saveTo` names one file. */
  readonly path: string | undefined;
  /** Where it grows. It is in the same folder, so that giving it its name is atomic. */
  readonly partPath: string;
  /** The same for every process that reaches `partPath`, by whatever links. */
  readonly lockName: string;
}

/** Makes the folder too, so that a path which cannot be used costs no request. */
export async function wantedBy(request: RequestRecord): Promise<Wanted> {
  const { file, url } = request;
  const first = file?.hopUrl === url ? file : { id: fileIdOf(request), url };
  const saveTo = normalize(request.saveTo!);
  const found = await stat(saveTo).catch(() => undefined);
  if (found && !found.isDirectory() && !found.isFile())
    throw new UnusablePath("It is neither a folder nor an ordinary file");
  const path = saveTo.endsWith(sep) || found?.isDirectory() ? undefined : saveTo;
  const folder = path ? dirname(path) : join(saveTo, ".");
  await mkdir(folder, { recursive: true });

  const keyIn = (place: string): string => digestOf([first.id, place, path && basename(path)]);
  return {
    id: first.id,
    url: first.url,
    key: keyIn(folder),
    folder,
    path,
    partPath: join(folder, `.crawl-${keyIn("")}.part`),
    lockName: keyIn(await realpath(folder)),
  };
}

/** Files on users' disks are named by this, so the recipe cannot change. */
export function fileIdOf(request: RequestRecord): string {
  const { url, method = "GET", body, headers, cookieJar } = request;
  const address = canonicalUrl(withPlainEscapes(withoutLogin(url)));
  const jar = cookieJar === "default" ? "" : cookieJar || "";
  const variant = [body && hash("sha256", body), jar, headers?.accept, headers?.range];
  return digestOf([method, address, ...variant]);
}

export function digestOf(values: readonly (string | undefined)[]): string {
  return hash("sha256", JSON.stringify(values)).slice(0, 32);
}
