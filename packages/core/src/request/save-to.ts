import { type Check, when } from "../checks/check.js";

const path = when<string>(
  (value) => typeof value === "string" && value !== "" && !value.includes("\0"),
  'a folder such as "files/", or the path of one file',
);

/** A path may begin by going up. Going down and then up is how a site's text climbs out of a folder. */
export const saveToPath: Check<string> = (value, name) => {
  const segments = path(value, name).split(/[/\\]/);
  const firstDown = segments.findIndex((segment) => !/^\.{0,2}$/.test(segment));
  if (firstDown < 0 || !segments.includes("..", firstDown)) return value as string;
  throw new TypeError(
    `${name} has ".." after a folder's name. If a part of it comes from a site, give only a folder, ` +
      "and the file gets a safe name there. Otherwise, resolve the path first.",
  );
};
