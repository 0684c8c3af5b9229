import dns from "node:dns";
import { readFileSync } from "node:fs";

/** Gives a host's IP addresses, the preferred one first. */
export type Resolver = (hostname: string) => Promise<string[]>;

interface Sources {
  system: Resolver;
  nameServers: Resolver;
  /** The names that only the system can answer rightly. */
  readLocalNames(): ReadonlySet<string>;
}

/** A working name server answers well within this. */
const SYSTEM_PATIENCE_MS = 1000;
const HOSTS_FILE =
  process.platform === "win32"
    ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts`
    : "/etc/hosts";

/**
 * Asks the system, which knows about VPNs and search domains. Node lets it look up only two names
 * at a time, so two dead name servers would stall every host: while it is stuck, ask the network.
 */
export function createResolver(sources: Partial<Sources> = {}): Resolver {
  const {
    system = askSystem,
    nameServers = askNameServers,
    readLocalNames = readHostsFile,
  } = sources;
  let localNames: ReadonlySet<string> | undefined;
  let overdue = 0;

  const isLocal = (hostname: string): boolean => (localNames ??= readLocalNames()).has(hostname);

  function askBoth(hostname: string): Promise<string[]> {
    return new Promise((resolve, reject) => {
      let isOverdue = false;
      const timer = setTimeout(() => {
        isOverdue = true;
        overdue++;
        if (!isLocal(hostname)) nameServers(hostname).then(resolve, () => {});
      }, SYSTEM_PATIENCE_MS);
      system(hostname)
        .finally(() => (isOverdue ? overdue-- : clearTimeout(timer)))
        .then(resolve, reject);
    });
  }

  return async (hostname) => {
    if (overdue < 2 || isLocal(hostname)) return askBoth(hostname);
    try {
      return await nameServers(hostname);
    } catch (error) {
      // Only the system may say that a name does not exist. But a name that timed out here
      // would block one of its two slots.
      if ((error as NodeJS.ErrnoException).code === dns.TIMEOUT) throw error;
      return system(hostname);
    }
  };
}

function askSystem(hostname: string): Promise<string[]> {
  return new Promise((resolve, reject) => {
    dns.lookup(hostname, { all: true }, (error, answers) => {
      if (error) reject(error);
      else resolve(answers.map(({ address }) => address));
    });
  });
}

export async function askNameServers(
  hostname: string,
  servers = dns.getServers(),
): Promise<string[]> {
  const resolver = new dns.promises.Resolver({ timeout: 2000, tries: 2 });
  resolver.setServers(servers);
  try {
    return await resolver.resolve4(hostname);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== dns.NODATA) throw error;
    return resolver.resolve6(hostname);
  }
}

function readHostsFile(): Set<string> {
  try {
    return new Set(readFileSync(HOSTS_FILE, "latin1").toLowerCase().split(/\s+/));
  } catch {
    return new Set();
  }
}
