import { type Host, links, page, robots } from "../host.js";

const FORECASTS = { Monday: "Sun", Tuesday: "Rain", Wednesday: "Fog", Thursday: "Wind" };

/** A small site that publishes a Crawl-delay. */
export const weather: Host = {
  latencyMs: 10,
  reply({ pathname }) {
    if (pathname === "/robots.txt") return robots("Crawl-delay: 0.5");
    const days = Object.entries(FORECASTS);
    if (pathname === "/")
      return page(
        "Weather",
        links(
          "day",
          days.map(([day]) => [`/${day}`, day]),
        ),
      );
    const found = days.find(([day]) => pathname === `/${day}`);
    return found && page(found[0], `<p class="forecast">${found[1]}</p>`);
  },
};
