import { settingsFor } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Gate } from "../scheduler/gate.js";
import type { Domain } from "../scheduler/domain.js";
import type { Permit } from "../scheduler/permit.js";
import type { Turn } from "../scheduler/scheduler.js";
import type { Scope } from "../scheduler/scope.js";
import type { Notes, Progress } from "./progress.js";

interface ScopeNote {
  throttles: unknown;
  /** Sends that were about to happen. After a crash, nobody knows whether they did. */
  unsent: number;
}

interface DomainNote extends ScopeNote {
  /** The origins that have answered in this pass. One that died since the last is not waited for. */
  answered: string[];
  pass: number;
}

interface ThisRun {
  readonly pass: number;
  readonly followsCrash: boolean;
}

/** The gate of a saved job: a restart forgets no limit, so a crash loop cannot hammer a site. */
export class SavedGate implements Gate {
  readonly #context: Context;
  readonly #progress: Progress;
  readonly #recalling = new WeakMap<Domain, Promise<void>>();
  readonly #known = new WeakSet<Domain>();
  readonly #changed = new Set<Domain>();
  readonly #openedAtMs: number;
  readonly #run: ThisRun;

  static async open(context: Context, progress: Progress, run: ThisRun): Promise<SavedGate> {
    const gate = new SavedGate(context, progress, run);
    const { crawl } = context.scheduler;
    const text = await context.job.readNote("throttles");
    if (text) gate.#restore(crawl, JSON.parse(text));
    progress.keepNote("throttles", () => JSON.stringify(noteOf(crawl)));
    progress.takeNotes((notes) => gate.#noteDomains(notes));
    return gate;
  }

  private constructor(context: Context, progress: Progress, run: ThisRun) {
    this.#context = context;
    this.#progress = progress;
    this.#run = run;
    this.#openedAtMs = context.clock.now();
  }

  knows(domain: Domain): boolean {
    return this.#known.has(domain);
  }

  recall(domain: Domain): Promise<void> {
    let recalling = this.#recalling.get(domain);
    if (!recalling) this.#recalling.set(domain, (recalling = this.#load(domain)));
    return recalling;
  }

  async permit(domain: Domain, turn?: Turn): Promise<Permit> {
    if (!this.knows(domain)) await this.recall(domain);
    const permit = await this.#context.scheduler.permit(domain, turn);
    if (!this.#hasQuota(domain)) return permit;
    try {
      // A quota is charged ahead, since a crash could hide any number of sends from it.
      this.changed(domain);
      await this.#progress.commit();
      this.#context.ending.signal.throwIfAborted();
      return permit;
    } catch (error) {
      permit.release();
      throw error;
    }
  }

  changed(domain: Domain): void {
    this.#changed.add(domain);
    this.#progress.touch();
  }

  #hasQuota({ key }: Domain): boolean {
    const { settings } = this.#context;
    const { quotas, throttles } = settings;
    return quotas.length + throttles.length + settingsFor(settings, key).quotas.length > 0;
  }

  async #load(domain: Domain): Promise<void> {
    const text = await this.#context.job.readNote(`domain/${domain.key}`);
    const note: DomainNote | undefined = text && JSON.parse(text);
    this.#context.scheduler.change(domain, () => {
      // Times that were moved back must be saved so, or every run would begin their wait anew.
      if (note && this.#restore(domain, note)) this.changed(domain);
      if (note?.pass === this.#run.pass)
        for (const origin of note.answered) domain.answered.add(origin);
      // A delay needs no record of the last send: it is enough to assume one just before the crash.
      if (this.#run.followsCrash && !this.#hasQuota(domain))
        domain.throttles.onSend(this.#openedAtMs);
    });
    this.#known.add(domain);
  }

  /** Tells whether the note was written under a clock that was ahead. */
  #restore({ throttles }: Scope, note: ScopeNote): boolean {
    const wasAhead = throttles.restore(note.throttles, this.#context.clock.now());
    for (let left = note.unsent; left > 0; left--) throttles.onSend(this.#openedAtMs);
    return wasAhead;
  }

  #noteDomains(notes: Notes): void {
    for (const domain of this.#changed) {
      notes.set(`tally/${domain.key}`, JSON.stringify(domain.tally));
      if (!this.knows(domain)) continue;
      const answered = domain.answeredToNote;
      const note: DomainNote = { ...noteOf(domain), answered, pass: this.#run.pass };
      notes.set(`domain/${domain.key}`, JSON.stringify(note));
    }
    this.#changed.clear();
  }
}

function noteOf({ throttles, unsent }: Scope): ScopeNote {
  return { throttles: throttles.save(), unsent };
}
