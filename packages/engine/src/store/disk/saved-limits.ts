import { settingsFor } from "@crawl/core/internal";
import type { Domain } from "../../scheduler/domain.js";
import type { Gate } from "../../scheduler/gate.js";
import type { Permit } from "../../scheduler/permit.js";
import { restoreLimits, saveLimits } from "../../scheduler/saved-limits.js";
import type { Turn } from "../../scheduler/scheduler.js";
import { NOTES, type Notes } from "../notes.js";
import { limitsInPass } from "../pass.js";
import type { RunParts } from "../store.js";

type Parts = Pick<RunParts, "settings" | "job" | "commits" | "scheduler" | "clock" | "ending">;

interface ThisRun {
  readonly pass: number;
  readonly followsCrash: boolean;
}

/** The gate of a job in a folder: a restart forgets no limit, so a crash loop cannot hammer a site. */
export class SavedLimits implements Gate {
  /** `true` once it is loaded. */
  readonly #loads = new WeakMap<Domain, Promise<void> | true>();
  readonly #changed = new Set<Domain>();
  readonly #openedAtMs: number;

  static async open(parts: Parts, run: ThisRun): Promise<SavedLimits> {
    const { job, commits, scheduler } = parts;
    const limits = new SavedLimits(parts, run);
    const note = await NOTES.crawlLimits.read(job);
    if (note) restoreLimits(scheduler, scheduler.crawl, note, limits.#openedAtMs);
    commits.keepNote(NOTES.crawlLimits, () => JSON.stringify(saveLimits(scheduler.crawl)));
    commits.takeNotes((notes) => limits.#noteDomains(notes));
    return limits;
  }

  private constructor(
    private readonly parts: Parts,
    private readonly run: ThisRun,
  ) {
    this.#openedAtMs = parts.clock.now();
  }

  load(domain: Domain): Promise<void> | undefined {
    let load = this.#loads.get(domain);
    if (!load) this.#loads.set(domain, (load = this.#load(domain)));
    return load === true ? undefined : load;
  }

  async permit(domain: Domain, turn?: Turn): Promise<Permit> {
    const { scheduler, commits, ending } = this.parts;
    const loading = this.load(domain);
    if (loading) await loading;
    const permit = await scheduler.permit(domain, turn);
    if (!this.#hasQuota(domain)) return permit;
    try {
      // A quota is charged ahead, since a crash could hide any number of sends from it.
      this.changed(domain);
      await commits.commit();
      ending.signal.throwIfAborted();
      return permit;
    } catch (error) {
      permit.release();
      throw error;
    }
  }

  changed(domain: Domain): void {
    this.#changed.add(domain);
    void this.parts.commits.commit();
  }

  #hasQuota({ key }: Domain): boolean {
    const { settings } = this.parts;
    const { quotas, throttles } = settings;
    return quotas.length + throttles.length + settingsFor(settings, key).quotas.length > 0;
  }

  async #load(domain: Domain): Promise<void> {
    const { job, scheduler } = this.parts;
    const note = limitsInPass(await NOTES.domainLimits.read(job, domain.key), this.run.pass);
    // A delay needs no record of the last send: it is enough to assume one just before the crash.
    if (this.run.followsCrash && !this.#hasQuota(domain)) note.unsent++;
    scheduler.change(domain, () => {
      if (restoreLimits(scheduler, domain, note, this.#openedAtMs)) this.changed(domain);
    });
    this.#loads.set(domain, true);
  }

  #noteDomains(notes: Notes): void {
    for (const domain of this.#changed) {
      NOTES.tally.write(notes, domain.tally, domain.key);
      if (this.#loads.get(domain) !== true) continue;
      NOTES.domainLimits.write(notes, { ...saveLimits(domain), pass: this.run.pass }, domain.key);
    }
    this.#changed.clear();
  }
}
