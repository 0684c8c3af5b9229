import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { SetupError } from "@crawl/core";

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** The certificates in the `tls.ca` setting, whose entries are PEM text or paths. */
export function readAuthorities(entries: readonly string[]): string[] {
  return entries.flatMap((entry) => {
    const isText = entry.includes("-----") || entry.includes("\n");
    const certificates = (isText ? entry : readPemFile(entry)).match(CERTIFICATE);
    if (certificates?.every(isCertificate)) return certificates;
    throw new SetupError(
      `tls.ca: ${isText ? "the text" : entry} holds no valid certificate. ` +
        'Give PEM, which begins with "-----BEGIN CERTIFICATE-----".',
    );
  });
}

function readPemFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const fix = "Give the path of a PEM file, or its text.";
    throw new SetupError(`tls.ca: cannot read ${path} (${code}). ${fix}`, { cause });
  }
}

function isCertificate(pem: string): boolean {
  try {
    return new X509Certificate(pem).raw.length > 0;
  } catch {
    return false;
  }
}
