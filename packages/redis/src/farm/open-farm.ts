import { stat } from "node:fs/promises";
import {
  newPass,
  openOutput,
  plainGate,
  savedSession,
  type Store,
  type StoreOptions,
  type Target,
} from "@crawl/engine/internal";
import { RedisJob } from "../job/redis-job.js";
import { LEASE_MS, Session } from "../job/session.js";
import { Ledger } from "../limits/ledger.js";
import { LedgerGate } from "../limits/ledger-gate.js";
import { crawlDemands, newsDueWithinMs } from "../limits/demands.js";
import { jobPrefix } from "../server/keys.js";
import { Link } from "../server/link.js";
import { ServerClock } from "../server/server-clock.js";
import { DomainMemory } from "./domain-memory.js";
import { enrol } from "./enrol.js";
import { FarmCrew } from "./farm-crew.js";
import { FarmGate } from "./farm-gate.js";
import { robotsMemory } from "./robots-memory.js";

/** A job that lives on Redis and is shared by all who open it, for `--redis`. */
export async function openFarm(url: string, sources: StoreOptions): Promise<Store> {
  const link = new Link(url, sources.log);
  try {
    return await open(link, sources);
  } catch (error) {
    link.close();
    throw error;
  }
}

async function open(link: Link, sources: StoreOptions): Promise<Store> {
  const { settings, options, leaseMs = LEASE_MS } = sources;
  const prefix = jobPrefix(options.job ?? settings.name);
  const { job: fields, isNew } = await enrol(link, prefix, sources);
  const clock = await ServerClock.read(link);
  const pass = {
    ...newPass(Number(fields.pass)),
    isFinished: fields.isFinished === "1",
    isRetrying: fields.isRetrying === "1",
  };
  const session = new Session(link, prefix, fields, leaseMs);
  const job = new RedisJob(session);
  job.pending = Number(fields.pending);
  const crew = new FarmCrew(session, job, pass);
  const reportWithinMs = Math.min(leaseMs, newsDueWithinMs(settings));
  const ledger = new Ledger(link, prefix, { ticketMs: leaseMs, reportWithinMs });
  session.parties.push({
    // Beside the sync, so that they cost no round trip of their own.
    speak: () => ledger.flush(),
    hear: ({ nowMs }, askedAtMs) => clock.compare(nowMs, askedAtMs),
  });

  return {
    job,
    pass,
    workers: crew,
    clock,
    isResumed: !isNew,

    async openOutput(targets) {
      const passAgeMs = clock.now() - Number(fields.passBeganAtMs);
      const spared = targets.map((target) => spareIfNewer(target, Date.now() - passAgeMs));
      return openOutput(await Promise.all(spared), { csv: settings.csv });
    },

    async attach(run) {
      const memory = new DomainMemory(run, job.holdings, clock.errorMs);
      session.parties.push(memory);
      crew.attach(run);
      link.persist(run.ending.decided);
      const inner = new LedgerGate(run, {
        inner: plainGate(run.scheduler),
        ledger,
        demandsOf: () => crawlDemands(settings),
      });
      const gate = new FarmGate(run, { inner, session, job, memory });
      return { ...savedSession(run, gate), robotsFiles: robotsMemory(run, session) };
    },

    async close() {
      await Promise.allSettled([ledger.close(), job.close()]); // Otherwise its lease runs out.
      link.close();
    },
  };
}

/** A file that was written during this pass holds items that nobody will scrape again. */
async function spareIfNewer(target: Target, passBeganAtMs: number): Promise<Target> {
  const file = await stat(target.file).catch(() => undefined);
  return file && file.mtimeMs >= passBeganAtMs ? { ...target, overwrite: false } : target;
}
