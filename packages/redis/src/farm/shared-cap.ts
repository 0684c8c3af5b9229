import { Cap } from "@crawl/engine/plugin";
import type { Message, Reply } from "../job/protocol.js";
import type { SyncListener, Worker } from "../job/worker.js";

/** A cap on the whole job. Each reservation needs a unit, which the job gives out ahead of need. */
export class SharedCap extends Cap implements SyncListener {
  readonly #waiters: ((isAllowed: boolean) => void)[] = [];
  /** Units at hand, units in reservations, and units used that the job has not been told of. */
  #spare = 0;
  #held = 0;
  #unreported = 0;
  /** Reservations from before the lease expired, whose units the job has taken back. */
  #revoked = 0;
  /** Few units are left, so none is kept in reserve. */
  #isScarce = false;
  #isSpent = false;

  constructor(
    private readonly name: string,
    limit: number,
    private readonly worker: Worker,
    private readonly stopped: AbortSignal,
  ) {
    super(limit);
    // First, so that the run finds it up to date after each sync.
    worker.listeners.unshift(this);
    stopped.addEventListener("abort", () => this.#serve());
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
    if (this.#waiters.length > 0) this.worker.syncSoon();
    return answer;
  }

  override settle(isUsed: boolean): void {
    super.settle(isUsed);
    if (this.#revoked > 0) this.#revoked--;
    else if (this.#held > 0) {
      this.#held--;
      if (isUsed) this.#unreported++;
      else this.#spare++;
    }
    this.#serve();
    if (this.#isScarce) this.worker.syncSoon();
  }

  beforeSync({ claims }: Message): void {
    const returned = this.#isScarce ? this.#spare : 0;
    this.#spare -= returned;
    const [used, spare, wanted] = [this.#unreported, this.#spare, this.#waiters.length];
    claims.push({ cap: this.name, limit: this.limit, used, returned, spare, wanted });
    this.#unreported = 0;
  }

  afterSync({ caps }: Reply): void {
    const { granted = 0, isScarce = false, isSpent = false } = caps[this.name] ?? {};
    this.#spare += granted;
    this.#isScarce = isScarce;
    this.#isSpent ||= isSpent;
    this.#serve();
  }

  onExpired(): void {
    this.#revoked += this.#held;
    this.#spare = this.#held = this.#unreported = 0;
  }

  #serve(): void {
    for (; this.#spare > 0 && this.#waiters.length > 0; this.#spare--, this.#held++)
      this.#waiters.shift()!(true);
    if (!this.#isSpent && !this.stopped.aborted) return;
    for (const waiter of this.#waiters.splice(0)) waiter(false);
  }
}
