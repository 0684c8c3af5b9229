import { Cap, type Ending } from "@crawl/engine/internal";
import type { Message, Reply } from "../job/protocol.js";
import type { Party, Session } from "../job/session.js";

/** A cap on the whole job. Each reservation needs a unit, and the job rations those. */
export class SharedAllowance extends Cap implements Party {
  readonly #cap: string;
  readonly #session: Session;
  readonly #ending: Ending;
  readonly #waiters: ((isAllowed: boolean) => void)[] = [];
  /** Units at hand, units in reservations, and units used that the job has not heard of. */
  #spare = 0;
  #held = 0;
  #unreported = 0;
  /** Reservations from before a lapse, whose units the job has taken back. */
  #void = 0;
  #isScarce = false;
  #isSpent = false;

  constructor(cap: string, limit: number, session: Session, ending: Ending) {
    super(limit);
    this.#cap = cap;
    this.#session = session;
    this.#ending = ending;
    ending.signal.addEventListener("abort", () => this.#serve());
  }

  override get isSpent(): boolean {
    return this.#isSpent;
  }

  override get hasRoom(): boolean {
    return !this.#isSpent;
  }

  override reserve(): Promise<boolean> {
    void super.reserve();
    const answer = new Promise<boolean>((resolve) => this.#waiters.push(resolve));
    this.#serve();
    if (this.#waiters.length > 0) this.#session.soon();
    return answer;
  }

  override settle(isUsed: boolean): void {
    super.settle(isUsed);
    if (this.#void > 0) this.#void--;
    else if (this.#held > 0) {
      this.#held--;
      if (isUsed) this.#unreported++;
      else this.#spare++;
    }
    this.#serve();
    if (this.#isScarce) this.#session.soon();
  }

  speak({ claims }: Message): void {
    const returned = this.#isScarce ? this.#spare : 0;
    this.#spare -= returned;
    const [used, spare, wanted] = [this.#unreported, this.#spare, this.#waiters.length];
    claims.push({ cap: this.#cap, limit: this.limit, used, returned, spare, wanted });
    this.#unreported = 0;
  }

  hear({ rations }: Reply): void {
    const { granted = 0, isScarce = false, isSpent = false } = rations[this.#cap] ?? {};
    this.#spare += granted;
    this.#isScarce = isScarce;
    this.#isSpent ||= isSpent;
    this.#serve();
    // Pages that are under way may finish, but no callback can give another item.
    if (isSpent && this.#cap === "maxItems" && !this.#ending.isOver) this.#ending.abort("maxItems");
  }

  onLapse(): void {
    this.#void += this.#held;
    this.#spare = this.#held = this.#unreported = 0;
  }

  #serve(): void {
    for (; this.#spare > 0 && this.#waiters.length > 0; this.#spare--, this.#held++)
      this.#waiters.shift()!(true);
    if (!this.#isSpent && !this.#ending.signal.aborted) return;
    for (const waiter of this.#waiters.splice(0)) waiter(false);
  }
}
