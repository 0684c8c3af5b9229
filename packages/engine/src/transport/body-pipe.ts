import type { BodyReader, BodyStream, TransportError } from "./transport.js";

/** Where a body's bytes come from. */
export interface BodySource {
  pause(): void;
  resume(): void;
  cancel(): void;
  boundOnlySilence?(): void;
}

/** Node reads at most this much from a socket at once, so a small page never pauses its source. */
const MAX_WAITING_BYTES = 65_536;

/**
 * A `BodyStream` that a transport writes to. It holds what the reader is not ready for, and pauses
 * the source when that is too much. A Node `Readable` does the same, at a higher cost per page.
 */
export class BodyPipe implements BodyStream {
  #reader: BodyReader | undefined;
  readonly #waiting: Buffer[] = [];
  #waitingBytes = 0;
  #outcome: "whole" | TransportError | undefined;
  #state: "paused" | "flowing" | "done" = "paused";

  constructor(private readonly source: BodySource) {}

  write(chunk: Buffer): void {
    if (this.#state === "done") return;
    this.#waiting.push(chunk);
    this.#waitingBytes += chunk.length;
    this.#flush();
    if (this.#waitingBytes > MAX_WAITING_BYTES) this.source.pause();
  }

  /** The reader learns of the outcome after the bytes that came before it. */
  end(error?: TransportError): void {
    this.#outcome ??= error ?? "whole";
    this.#flush();
  }

  read(reader: BodyReader): void {
    this.#reader = reader;
    if (reader.isPatient) this.source.boundOnlySilence?.();
    this.resume();
  }

  pause(): void {
    if (this.#state === "flowing") this.#state = "paused";
  }

  resume(): void {
    if (this.#state !== "paused" || !this.#reader) return;
    this.#state = "flowing";
    this.#flush();
    if (this.#state === "flowing") this.source.resume();
  }

  cancel(): void {
    this.#state = "done";
    this.#reader = undefined;
    this.#waiting.length = 0;
    this.source.cancel();
  }

  #flush(): void {
    while (this.#state === "flowing" && this.#waiting.length > 0) {
      const chunk = this.#waiting.shift()!;
      this.#waitingBytes -= chunk.length;
      this.#reader!.onData(chunk);
    }
    if (this.#state !== "flowing" || !this.#outcome) return;
    this.#state = "done";
    this.#reader!.onEnd(this.#outcome === "whole" ? undefined : this.#outcome);
    // What the transport leaves behind may wait long to be collected, and must not keep the body.
    this.#reader = undefined;
  }
}
