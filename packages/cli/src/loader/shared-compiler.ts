// One thread compiles for all the others. Otherwise each would start an esbuild process of its own.
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";

interface Order {
  source: string;
  url: string;
  /** Is set to 1 once the answer has been posted. */
  isAnswered: Int32Array;
}

type Answer = { code: string } | { error: unknown };

/** Compiles each file once, so all the spiders of a command run the same version of it. */
export class SharedCompiler {
  readonly #answers = new Map<string, Promise<Answer>>();

  constructor(private readonly compile: (source: string, url: string) => Promise<string>) {}

  /** A port for `compileThrough`. It closes with the thread that is given it. */
  connect(): MessagePort {
    const { port1: ours, port2: theirs } = new MessageChannel();
    ours.on("message", async ({ source, url, isAnswered }: Order) => {
      ours.postMessage(await this.#answerFor(source, url));
      Atomics.store(isAnswered, 0, 1);
      Atomics.notify(isAnswered, 0);
    });
    return theirs;
  }

  #answerFor(source: string, url: string): Promise<Answer> {
    const answer =
      this.#answers.get(url) ??
      this.compile(source, url).then(
        (code) => ({ code }),
        (error: unknown) => ({ error }),
      );
    this.#answers.set(url, answer);
    return answer;
  }
}

/** Blocks, since the module hooks of newer Nodes cannot await. */
export function compileThrough(port: MessagePort, source: string, url: string): string {
  const isAnswered = new Int32Array(new SharedArrayBuffer(4));
  port.postMessage({ source, url, isAnswered } satisfies Order);
  Atomics.wait(isAnswered, 0, 0);
  const answer: Answer = receiveMessageOnPort(port)!.message;
  if ("error" in answer) throw answer.error;
  return answer.code;
}
