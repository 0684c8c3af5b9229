import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

const PRIVATE_NAME = /(^[^.]+|\.(internal|local|localdomain|lan|home\.arpa))\.?$/;
/** Set aside for examples (RFC 5737, 3849). They lead nowhere, so they need no guard. */
const EXAMPLE_RANGES = ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32"];
/** IPv6 ranges that lead to an IPv4 address (mapped, NAT64, 6to4). It follows the prefix. */
const IPV4_CARRIERS = ["::ffff:0:0/96", "64:ff9b::/96", "2002::/16"].map(ipaddr.parseCIDR);

export function isPublicAddress(text: string): boolean {
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  if (address instanceof ipaddr.IPv6) {
    const start = IPV4_CARRIERS.find((range) => address.match(range))?.[1];
    if (start)
      return isPublicAddress(
        address
          .toByteArray()
          .splice(start / 8, 4)
          .join("."),
      );
    // The library calls any unassigned address unicast, such as `::a00:1`.
    if (!isInRange(text, "2000::/3")) return false;
  }
  return address.range() === "unicast" || EXAMPLE_RANGES.some((range) => isInRange(text, range));
}

/** Whether the address lies in a range such as `10.0.0.0/8`. Nothing lies in a malformed one. */
export function isInRange(address: string, range: string): boolean {
  try {
    return ipaddr.process(address).match(ipaddr.parseCIDR(range));
  } catch {
    return false;
  }
}

/** A URL's host name without the brackets of an IPv6 address. */
export function bareHost(hostname: string): string {
  return hostname.startsWith("[") ? hostname.slice(1, -1) : hostname;
}

/** The addresses of a host that needs no look-up: an IP address, or a name under `localhost`. */
export function fixedAddressesOf(hostname: string): string[] | undefined {
  const host = bareHost(hostname);
  if (isIP(host)) return [host];
  return isLoopbackHost(host) ? ["127.0.0.1", "::1"] : undefined;
}

/** Judges a host without a look-up: by its address, or by a name that only a private network has. */
export function looksPublic(hostname: string): boolean {
  return fixedAddressesOf(hostname)?.every(isPublicAddress) ?? !PRIVATE_NAME.test(hostname);
}

export function isLoopbackHost(hostname: string): boolean {
  return /(^|\.)localhost\.?$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname);
}
