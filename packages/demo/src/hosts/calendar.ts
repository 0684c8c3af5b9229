import { type Host, page } from "../host.js";

/** A trap: every month links to the one before and the one after, for ever. */
export const calendar: Host = {
  latencyMs: 10,
  reply({ pathname, searchParams }) {
    if (pathname !== "/") return undefined;
    const month = Number(searchParams.get("month") ?? 0);
    if (!Number.isInteger(month)) return undefined;
    const title = `Events in ${(((month % 12) + 12) % 12) + 1}/${2030 + Math.floor(month / 12)}`;
    return page(
      title,
      `<a href="/?month=${month - 1}">Earlier</a> <a href="/?month=${month + 1}">Later</a>`,
    );
  },
};
