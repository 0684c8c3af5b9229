import { BlockList, isIP } from "node:net";

const NOT_PUBLIC_V4 = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "224.0.0.0/3",
];
const NOT_PUBLIC_V6 = [
  "::/96",
  "::ffff:0:0:0/96",
  "64:ff9b:1::/48",
  "100::/64",
  "fc00::/6",
  "2001::/32",
];
const PRIVATE_NAME = /(^[^.]+|\.(internal|local|localdomain|lan|home\.arpa))\.?$/;

const notPublic = new BlockList();
for (const range of [...NOT_PUBLIC_V4.flatMap(withIpv6Forms), ...NOT_PUBLIC_V6]) {
  addRange(notPublic, range);
}

/** NAT64 and 6to4 addresses lead to an IPv4 one. `BlockList` knows the mapped form by itself. */
function withIpv6Forms(range: string): string[] {
  const [address, bits] = range.split("/") as [string, string];
  const hex = Buffer.from(address.split(".").map(Number)).toString("hex");
  const groups = `${hex.slice(0, 4)}:${hex.slice(4)}`;
  return [
    range,
    `64:ff9b::${groups}/${96 + Number(bits)}`,
    `2002:${groups}::/${16 + Number(bits)}`,
  ];
}

function addRange(list: BlockList, range: string): void {
  const [address, bits] = range.split("/") as [string, string];
  list.addSubnet(address, Number(bits), familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return address.includes(":") ? "ipv6" : "ipv4";
}

export function isPublicAddress(address: string): boolean {
  return isIP(address) !== 0 && !notPublic.check(address, familyOf(address));
}

/** Whether the address lies in a range such as `10.0.0.0/8`. Nothing lies in a malformed one. */
export function isInRange(address: string, range: string): boolean {
  try {
    const list = new BlockList();
    addRange(list, range);
    return list.check(address, familyOf(address));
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
