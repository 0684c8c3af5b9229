import { generateKeyPairSync, type KeyObject, randomBytes, sign } from "node:crypto";

const DAY_MS = 86_400_000;
const OID = {
  commonName: "550403",
  altNames: "551d11",
  constraints: "551d13",
  ecdsaSha256: "2a8648ce3d040302",
};

export interface Identity {
  name: string;
  privateKey: KeyObject;
  /** PEM, as a server takes them. */
  key: string;
  cert: string;
}

interface Profile {
  /** Default: the certificate signs itself. */
  issuer?: Identity;
  /** An authority has none. */
  hosts?: string[];
  /** The first and last day on which it is valid, counted from today. */
  days?: [number, number];
}

/** Makes an X.509 certificate (RFC 5280), so that no fixture can expire and no key is checked in. */
export function certify(name: string, { issuer, hosts, days = [-1, 1] }: Profile = {}): Identity {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const algorithm = sequence(oid(OID.ecdsaSha256));
  const extension = hosts
    ? sequence(oid(OID.altNames), der(0x04, sequence(...hosts.map(altName))))
    : sequence(oid(OID.constraints), der(0x04, sequence(der(0x01, [0xff]))));
  const body = sequence(
    der(0xa0, der(0x02, [2])),
    der(0x02, [1], randomBytes(8)),
    algorithm,
    distinguishedName(issuer?.name ?? name),
    sequence(...days.map(utcTime)),
    distinguishedName(name),
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(extension)),
  );
  const signature = sign("sha256", body, issuer?.privateKey ?? privateKey);
  const lines = sequence(body, algorithm, der(0x03, [0], signature))
    .toString("base64")
    .replace(/.{1,64}/g, "$&\n");
  const cert = `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
  const key = privateKey.export({ type: "pkcs8", format: "pem" }) as string;
  return { name, privateKey, key, cert };
}

function der(tag: number, ...parts: (Uint8Array | number[] | string)[]) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part as string)));
  const size = content.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), content]);
}

function sequence(...parts: Uint8Array[]) {
  return der(0x30, ...parts);
}

function oid(hex: string) {
  return der(0x06, Buffer.from(hex, "hex"));
}

function distinguishedName(name: string) {
  return sequence(der(0x31, sequence(oid(OID.commonName), der(0x0c, name))));
}

function altName(host: string) {
  return /^[\d.]+$/.test(host) ? der(0x87, host.split(".").map(Number)) : der(0x82, host);
}

function utcTime(day: number) {
  const digits = new Date(Date.now() + day * DAY_MS).toISOString().replace(/\D/g, "");
  return der(0x17, `${digits.slice(2, 14)}Z`);
}

export const AUTHORITY = certify("Test authority");
export const HOSTS = ["127.0.0.1", "localhost", "a.localhost", "b.localhost", "a.test", "b.test"];
export const SERVER = certify("Test server", { issuer: AUTHORITY, hosts: HOSTS });
